"""Other label trees.

Omikuji and napkinXC run at their defaults, on the same matrix of TIB-SID. Omikuji's default is three trees.
"""

from bench import PEERS, Table, trees

NAME = "tib-sid"


def run():
    table = Table("Training on TIB-SID, other trees")
    ours, _ = trees.trained_and_tested(NAME, trees.gofast_training, trees.gofast_top, trees.PRUNE)
    table.add(f"`train_svms(prune={trees.PRUNE})`", ours)
    for name, training, top in (
        ("Omikuji", trees.omikuji_training, trees.omikuji_top),
        ("napkinXC", trees.napkinxc_training, trees.napkinxc_top),
    ):
        table.add_peer(name, trees.trained_and_tested(NAME, training, top, environment=PEERS)[0])
    yield table
