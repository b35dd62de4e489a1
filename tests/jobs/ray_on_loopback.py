"""The `ray` command, for a node of a cluster that lies wholly on loopback.

Ray's own loopback mode allows one node only. Outside that mode Ray swaps 127.0.0.1 for the address
from which it would reach a public DNS server. So this process runs in cluster mode and is told its
address, while the processes that it starts inherit the loopback mode.
"""

from unittest.mock import patch

from ray.scripts.scripts import main

with (
    patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", True),
    patch("ray._private.services.node_ip_address_from_perspective", return_value="127.0.0.1"),
):
    main()
