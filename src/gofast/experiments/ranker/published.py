"""The figures of P. Ruch, Bioinformatics 22(6), 2006: relevant codes retrieved, precision at recall 0, and MAP."""

PAPER = "Ruch (2006), Bioinformatics 22(6)"

Figures = dict[str, tuple[int, float, float]]

MESH: Figures = {  # Tables 2, 4 and 5: 1,000 citations, with 12,591 headings.
    "REx": (2842, 0.7168, 0.1655),
    "VS ltc.atn": (2736, 0.5752, 0.0653),
    "VS ltc.lnn": (2701, 0.5862, 0.0557),
    "VS + REx ltc.atn": (3073, 0.9202, 0.2073),
    "VS + REx ltc.lnn": (2856, 0.9110, 0.1991),
    "Baseline": (3073, 0.9202, 0.2073),
    "Baseline + T": (3075, 0.9051, 0.2079),
    "Baseline + NP": (3068, 0.9205, 0.2130),
    "Baseline + T + NP": (3075, 0.9118, 0.2117),
}

GO: Figures = {  # Tables 3 and 5: 320 abstracts, with 1,607 codes.
    "REx": (104, 0.1469, 0.0691),
    "VS tuned": (100, 0.1523, 0.0595),
    "Baseline": (105, 0.1696, 0.0753),
    "Baseline + T": (110, 0.1711, 0.0779),
    "Baseline + T + NP": (112, 0.1711, 0.0802),
}
