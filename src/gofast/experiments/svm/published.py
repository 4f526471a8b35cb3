"""Figures from Srinivasan and Qiu, "GO for gene documents", BMC Bioinformatics 8(Suppl 9):S3, 2007, by hierarchy."""

PAPER = 'Srinivasan and Qiu, "GO for gene documents" (2007), on human GO annotations of 2005'
HIERARCHIES = {"molecular_function": "MF", "cellular_component": "CC", "biological_process": "BP"}

# Codes and annotations.
SIZES = {"MF": (214, 3877), "CC": (93, 4391), "BP": (283, 7200)}

# Table 1: recall, precision and F.
NO_THRESHOLD = {"MF": (0.0419, 0.0944, 0.052), "CC": (0.0599, 0.1461, 0.0764), "BP": (0.0234, 0.064, 0.0398)}

# Tables 2 and 3: the mean of the five splits' thresholds, and the test recall, precision and F.
HIERARCHY_THRESHOLD = {
    "atc": {
        "MF": (-0.85, 0.6643, 0.4128, 0.48),
        "CC": (-0.84, 0.5781, 0.3364, 0.4009),
        "BP": (-0.86, 0.487, 0.2674, 0.3222),
    },
    "ltc": {
        "MF": (-0.822, 0.6647, 0.4292, 0.4939),
        "CC": (-0.832, 0.5929, 0.3411, 0.4093),
        "BP": (-0.844, 0.4875, 0.277, 0.3303),
    },
}

# Table 4: F with no threshold.
SELECTION = {
    "MF": {"none": 0.1211, "z": 0.0854, "df": 0.1445, "chi2": 0.3447},
    "CC": {"none": 0.1258, "z": 0.0677, "df": 0.1168, "chi2": 0.3079},
    "BP": {"none": 0.048, "z": 0.0366, "df": 0.0418, "chi2": 0.2333},
}
SELECTION_WITH_THRESHOLD = {("MF", "none"): 0.4939, ("MF", "chi2"): 0.3816}  # From the text.

# Table 5: F in the folds, and on the test side.
CODE_THRESHOLD = {"MF": (0.6234, 0.4278), "CC": (0.5415, 0.3927), "BP": (0.4417, 0.2657)}

# Table 6: F from level 1 down.
LEVELS = {
    "MF": dict(enumerate((0.2205, 0.3176, 0.3695, 0.5066, 0.5732, 0.6505, 0.4728, 0.5233, 0.6667), 1)),
    "CC": dict(enumerate((0.2537, 0.4675, 0.4089, 0.3741, 0.3622, 0.3135, 0.8667), 1)),
    "BP": dict(enumerate((0.0704, 0.2174, 0.3179, 0.3119, 0.3093, 0.3139, 0.3921, 0.3301, 0.3316), 1)),
}

# Table 7: F by the least number of positives in each range.
POSITIVES = {
    5: {"MF": 0.25, "CC": 0.4067, "BP": 0.2695},
    6: {"MF": 0.0833, "CC": 0.365, "BP": 0.3875},
    11: {"MF": 0.4373, "CC": 0.4528, "BP": 0.3716},
    16: {"MF": 0.5645, "CC": 0.455, "BP": 0.3306},
    21: {"MF": 0.544, "CC": 0.4762, "BP": 0.2588},
    26: {"MF": 0.5566, "CC": 0.3687, "BP": 0.3007},
    31: {"MF": 0.4663, "CC": 0.5651, "BP": 0.3566},
    36: {"MF": 0.5275, "BP": 0.3579},
    41: {"MF": 0.4124, "CC": 0.2009, "BP": 0.3484},
    46: {"MF": 0.4276, "CC": 0.2861, "BP": 0.2553},
    51: {"MF": 0.3912, "CC": 0.343, "BP": 0.306},
    76: {"MF": 0.3936, "CC": 0.2681, "BP": 0.2726},
    101: {"MF": 0.4273, "CC": 0.4089},
    126: {"MF": 0.4767, "CC": 0.3226},
    151: {"MF": 0.3511, "CC": 0.4586, "BP": 0.2822},
}

# Table 8: level and size, level and F, size and F; each with whether it is significant at 0.01.
CORRELATIONS = {
    "MF": ((-0.2705, True), (0.3361, True), (-0.1146, False)),
    "CC": ((-0.0123, False), (-0.1051, False), (0.0904, False)),
    "BP": ((-0.2155, True), (0.1622, True), (-0.0191, False)),
}

# Table 9: F before and after.
LEVEL_THRESHOLD = {
    ("MF", 2): (0.3176, 0.341),
    ("MF", 3): (0.3695, 0.3482),
    ("BP", 2): (0.2174, 0.2274),
    ("BP", 3): (0.3179, 0.324),
}

# Tables 10 and 11: F from no ancestor to five levels of them.
RELAXED: dict[str, dict[str, tuple[float | None, ...]]] = {
    "codes": {
        "MF": (0.48, 0.4847, 0.488, 0.4888, 0.489, 0.488),
        "CC": (0.4009, 0.4082, 0.4113, 0.4132, 0.4136, None),
        "BP": (0.3222, 0.3265, 0.3285, 0.3301, 0.3305, 0.3306),
    },
    "decisions": {
        "MF": (0.41, 0.4309, 0.437, 0.4396, 0.4403, 0.4404),
        "CC": (0.4432, 0.4586, 0.4769, 0.4804, 0.4822, 0.4823),
        "BP": (0.3236, 0.3311, 0.3381, 0.3415, 0.343, 0.3433),
    },
}

# From the text: recall, precision and F.
GENES = {"MF": (0.35, 0.28, 0.31), "CC": (0.47, 0.29, 0.36), "BP": (0.26, 0.191, 0.22)}

# Table 12: FullTest's and FirstFiveTest's F for one to four positives, then GT4.
TEMPORAL = {
    "MF": ((0.141, 0.1682), (0.1999, 0.2441), (0.2583, 0.2825), (0.2713, 0.3218), (0.4209, None)),
    "CC": ((0.1439, 0.1791), (0.1631, 0.1977), (0.2012, 0.2067), (0.2144, 0.2488), (0.3795, None)),
    "BP": ((0.0881, 0.1081), (0.144, 0.1791), (0.1591, 0.1851), (0.1931, 0.2251), (0.348, None)),
}
