"""The programs that rebuild the bundled weights. `project.yml` has a command for each."""
