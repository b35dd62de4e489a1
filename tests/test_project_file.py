from weasel.util import load_project_config


def test_the_project_file_loads_and_names_the_readers_list(root):
    commands = load_project_config(root / "pipelines")["commands"]
    [words] = [each["script"][0].split() for each in commands if each["name"] == "train-reader"]
    left_out = root / "pipelines" / words[words.index("--leave-out") + 1]
    assert "Dickens_Bleak_1853.txt" in left_out.read_text("utf-8").splitlines()
