"""What curators and indexers use most, beyond what a vocabulary says of itself. Both lists are model-written."""

# GO terms that experimental annotations often use. They are favoured, but still need words in the text.
_COMMON_GO = """
    0000122 0000209 0000398 0000724 0000776 0000785 0000976 0000978 0000981 0001227 0001228 0001525 0001666 0001701
    0001934 0003677 0003682 0003690 0003697 0003700 0003713 0003714 0003723 0003729 0003924 0004252 0004672 0004674
    0004713 0004725 0004842 0004930 0005085 0005096 0005102 0005125 0005509 0005524 0005525 0005576 0005615 0005634
    0005635 0005654 0005667 0005730 0005737 0005739 0005741 0005743 0005759 0005764 0005768 0005769 0005770 0005777
    0005783 0005789 0005794 0005811 0005813 0005819 0005829 0005874 0005886 0005925 0005929 0005938 0006281 0006338
    0006355 0006357 0006457 0006468 0006508 0006511 0006897 0006914 0006915 0006954 0006974 0006979 0007155 0007165
    0007186 0007283 0007411 0007420 0007507 0008017 0008270 0008284 0008285 0008340 0009507 0009986 0010468 0010628
    0010629 0015629 0016020 0016323 0016324 0016477 0016567 0016607 0016887 0019899 0019901 0020037 0030036 0030335
    0030336 0030424 0030425 0030674 0031012 0031410 0031625 0032991 0042593 0042742 0042802 0042803 0043025 0043065
    0043066 0043123 0043161 0043565 0045087 0045121 0045202 0045892 0045893 0045944 0046777 0046982 0048471 0050821
    0051015 0051082 0051607 0051726 0060070 0060271 0061630 0070062 0070374 0071222 0140297
"""
COMMON_CODES = frozenset(f"GO:{number}" for number in _COMMON_GO.split())

# Words that imply one of MeSH's check tags, or a common GO term, without naming it.
_CUES = {
    "D006801": "patient, volunteer, woman, man, child, infant, adolescent, boy, girl, people, person, participant,"
    " student, physician, nurse, hospital, year old, case report, subjects",  # Humans
    "D000818": "rat, mouse, murine, rabbit, dog, canine, cat, feline, pig, porcine, swine, cattle, cow, bovine, calf,"
    " sheep, goat, horse, hamster, monkey, chicken, chick, bird, fish, zebrafish, frog, Xenopus, Drosophila, insect,"
    " larva, rodent",  # Animals
    "D005260": "woman, girl, mother, maternal, pregnant, pregnancy, ovary, uterus, breast cancer, patients",  # Female
    "D008297": "man, boy, testis, prostate, sperm, patients",  # Male
    "D000328": "patients, woman, man",  # Adult
    "D008875": "patients, postmenopausal",  # Middle Aged
    "D000368": "older adult, older patient, geriatric",  # Aged
    "D002648": "pediatric, childhood, boy, girl",  # Child
    "D007231": "neonatal, preterm",  # Infant, Newborn
    "D011247": "pregnant, fetal, gestational, placenta, prenatal",  # Pregnancy
    "D051379": "murine",  # Mice
    "D002417": "bovine, calf",  # Cattle
    "D004285": "canine",  # Dogs
    # protein homodimerization activity
    "GO:0042803": "homodimer, dimer, dimerization, dimerize",
    # protein heterodimerization activity
    "GO:0046982": "heterodimer, heterodimerization",
    # identical protein binding
    "GO:0042802": "homodimer, oligomer, oligomerization, self-association, tetramer, trimer, crystal structure",
    # extracellular space
    "GO:0005615": "secreted, secreted protein, conditioned medium",
    # plasma membrane
    "GO:0005886": "transmembrane protein, cell surface, surface expression, patch clamp, whole-cell",
    # nucleus
    "GO:0005634": "nuclear localization, nuclear translocation, nuclear protein, subcellular localization",
    # cytoplasm
    "GO:0005737": "cytosol, subcellular localization, nuclear translocation",
    # Golgi apparatus
    "GO:0005794": "Golgi",
    # endoplasmic reticulum
    "GO:0005783": "ER",
    # positive regulation of transcription by RNA polymerase II
    "GO:0045944": "transactivation, transcriptional activation, transcriptional activator, activate transcription,"
    " promoter activity, target genes",
    # negative regulation of transcription by RNA polymerase II
    "GO:0000122": "transcriptional repression, transcriptional repressor, repress transcription, corepressor",
    # DNA-binding transcription factor activity
    "GO:0003700": "transcription factor",
    # RNA polymerase II cis-regulatory region sequence-specific DNA binding
    "GO:0000978": "response element, chromatin immunoprecipitation, mobility shift, binds to the promoter",
    # ubiquitin protein ligase activity
    "GO:0061630": "E3 ligase, ubiquitin ligase",
    # protein ubiquitination
    "GO:0016567": "ubiquitination, ubiquitylation",
    # proteasome-mediated ubiquitin-dependent protein catabolic process
    "GO:0043161": "proteasomal degradation, proteasome-dependent degradation",
    # protein serine/threonine kinase activity
    "GO:0004674": "phosphorylates, serine/threonine kinase",
    # protein tyrosine kinase activity
    "GO:0004713": "tyrosine kinase, tyrosine phosphorylation",
    # protein autophosphorylation
    "GO:0046777": "autophosphorylation",
    # positive regulation of cell population proliferation
    "GO:0008284": "proliferation, mitogenic",
    # negative regulation of cell population proliferation
    "GO:0008285": "growth arrest, antiproliferative, growth inhibition",
    # positive regulation of apoptotic process
    "GO:0043065": "proapoptotic, induces apoptosis",
    # negative regulation of apoptotic process
    "GO:0043066": "antiapoptotic, inhibits apoptosis",
    # positive regulation of canonical NF-kappaB signal transduction
    "GO:0043123": "NF-kappaB activation, activation of NF-kappaB, activates NF-kappaB",
    # positive regulation of ERK1 and ERK2 cascade
    "GO:0070374": "ERK activation, ERK phosphorylation, ERK1/2",
    # defense response to virus
    "GO:0051607": "antiviral",
    # defense response to bacterium
    "GO:0042742": "antibacterial, bacterial infection",
    # DNA damage response
    "GO:0006974": "DNA damage",
    # response to oxidative stress
    "GO:0006979": "oxidative stress",
    # response to hypoxia
    "GO:0001666": "hypoxia",
    # cellular response to lipopolysaccharide
    "GO:0071222": "lipopolysaccharide, LPS",
    # ATP hydrolysis activity
    "GO:0016887": "ATPase",
    # cilium assembly
    "GO:0060271": "ciliogenesis",
    # determination of adult lifespan
    "GO:0008340": "lifespan, life span, longevity",
    # in utero embryonic development
    "GO:0001701": "embryonic lethality, die in utero",
    # axon guidance
    "GO:0007411": "pathfinding, growth cone, axon targeting",
    # spermatogenesis
    "GO:0007283": "male infertility, male sterility",
    # glucose homeostasis
    "GO:0042593": "glucose tolerance, blood glucose",
}
CUES = {code: words.split(", ") for code, words in _CUES.items()}

SEXES = ("D005260", "D008297")  # Female and Male.
EITHER_SEX = "patients"  # A cue for both, unless the text points to only one.
