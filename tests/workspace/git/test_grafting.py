from itertools import product

from rereview.workspace.git.command import Git
from rereview.workspace.git.grafting import changed_files, folders_after, graft


def test_the_folders_of_one_tree_follow_from_those_of_another(repo):
    git = Git(repo.path)
    file = ("100644", git.text("hash-object", "-w", "--stdin", stdin=b"1"))
    submodule = ("160000", "1" * 40)
    shapes = (
        {},
        {"a": file, "b/in/x": file},
        {"a/in/x": file, "a.b/x": file, "b/in/y": file},
        {"a": submodule, "b/in": submodule},
    )
    trees = {graft(git, git.text("mktree", stdin=b""), shape): shape for shape in shapes}

    def folders(tree):
        return sorted(git.text("ls-tree", "-r", "-d", "--name-only", tree).split())

    for old, new in product(trees, trees):
        assert folders_after(git, old, new, folders(old)) == folders(new)
        differing = {path for path, _ in trees[old].items() ^ trees[new].items()}
        assert changed_files(git, old, new).keys() == differing
