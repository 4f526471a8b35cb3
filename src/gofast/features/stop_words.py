"""English function words, which say nothing about a text's subject.

Single letters other than "a" are not among them: they tell B cells from T cells, and one vitamin from another.
"""

_WORDS = """
    a about above according accordingly across after afterwards again against al all almost alone along already also
    although always am among amongst an and another any anyone anything anywhere are around as at be became because
    become becomes becoming been before being below beside besides between beyond both but by can cannot could did do
    does doing done down due during each eg either else elsewhere enough especially et etc even ever every everyone
    everything everywhere except few for former formerly from further furthermore had has have having he hence her
    here hereby herein hers herself him himself his how however ie if in indeed instead into is it its itself just
    latter least less like likewise made mainly make many may me meanwhile might more moreover most mostly much must
    my myself namely nearly neither never nevertheless next no nobody none nonetheless nor not nothing now nowhere of
    off often on once only onto or other others otherwise ought our ours ourselves out over own per perhaps quite
    rather really regarding respectively same seem seemed seeming seems several shall she should since so some
    somehow someone something sometimes somewhat somewhere still such than that the their theirs them themselves then
    thence there thereafter thereby therefore therein thereof these they this those though through throughout thus to
    together too toward towards under unless until up upon us various versus very via vs was we well were what
    whatever when whence whenever where whereas whereby wherein whereupon wherever whether which whichever while
    whilst who whoever whom whose why will with within without would yet you your yours yourself yourselves
"""

STOP_WORDS = frozenset(_WORDS.split())
