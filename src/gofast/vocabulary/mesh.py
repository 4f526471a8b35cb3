"""What is particular to MeSH."""

PUBLICATION_BRANCH = "V"  # Its descriptors say what an item is, not what it is about, and are never headings.

# Headings that indexers consider for every article. NLM's own class of check tags holds only Female and Male.
CHECK_TAGS = {
    "D000293": "Adolescent",
    "D000328": "Adult",
    "D000368": "Aged",
    "D000369": "Aged, 80 and over",
    "D000818": "Animals",
    "D002415": "Cats",
    "D002417": "Cattle",
    "D002642": "Chick Embryo",
    "D002648": "Child",
    "D002675": "Child, Preschool",
    "D004285": "Dogs",
    "D005260": "Female",
    "D006168": "Guinea Pigs",
    "D006224": "Cricetinae",
    "D006801": "Humans",
    "D007223": "Infant",
    "D007231": "Infant, Newborn",
    "D008297": "Male",
    "D008875": "Middle Aged",
    "D011247": "Pregnancy",
    "D011817": "Rabbits",
    "D049668": "History, 15th Century",
    "D049669": "History, 16th Century",
    "D049670": "History, 17th Century",
    "D049671": "History, 18th Century",
    "D049672": "History, 19th Century",
    "D049673": "History, 20th Century",
    "D049674": "History, 21st Century",
    "D049690": "History, Ancient",
    "D049691": "History, Medieval",
    "D051379": "Mice",
    "D051381": "Rats",
    "D055815": "Young Adult",
}


def without_qualifiers(heading: str) -> str:
    """The descriptor's name in a heading as MEDLINE prints it, such as `*Liver/drug effects`."""
    return heading.partition("/")[0].strip("* ")
