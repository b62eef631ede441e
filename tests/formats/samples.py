from support import tabbed

# A multiword token, an empty node, nested, crossing and discontinuous mentions, and relations.
RICH = tabbed("""
    # newdoc id = rich
    # global.Entity = eid-etype-head-other
    # sent_id = rich-1
    # text = Anna geht zum Markt und Paul auch.
    1 Anna Anna PROPN NE _ 2 nsubj 2:nsubj Entity=(e1-person-1)
    2 geht gehen VERB VVFIN _ 0 root 0:root _
    3-4 zum _ _ _ _ _ _ _ _
    3 zu zu ADP APPR _ 5 case 5:case _
    4 dem der DET ART _ 5 det 5:det Entity=(e2-place-2
    5 Markt Markt NOUN NN _ 2 obl 2:obl Entity=e2)|Note=kept
    6 und und CCONJ KON _ 7 cc 7.1:cc _
    7 Paul Paul PROPN NE _ 2 conj 7.1:nsubj Entity=(e4-event-2(e3-person-1)
    7.1 geht gehen VERB VVFIN _ _ _ 2:conj Entity=e4)
    8 auch auch ADV ADV _ 7 orphan 7.1:advmod SpaceAfter=No
    9 . . PUNCT $. _ 2 punct 2:punct _

    # sent_id = rich-2
    # text = Sie haben einen Stand gesucht, der ihnen gefällt.
    1 Sie sie PRON PPER _ 5 nsubj 5:nsubj Entity=(e5-person-1)|SplitAnte=e1<e5,e3<e5
    2 haben haben AUX VAFIN _ 5 aux 5:aux _
    3 einen ein DET ART _ 4 det 4:det Bridge=e2<e6:part|Entity=(e6[1/2]-place-2
    4 Stand Stand NOUN NN _ 5 obj 5:obj Entity=e6[1/2])(e7-event-2
    5 gesucht suchen VERB VVPP _ 0 root 0:root Entity=e7)|SpaceAfter=No
    6 , , PUNCT $, _ 9 punct 9:punct _
    7 der der PRON PRELS _ 9 nsubj 9:nsubj Entity=(e6[2/2]-place-2
    8 ihnen sie PRON PPER _ 9 obj 9:obj Entity=(e5-person-1)
    9 gefällt gefallen VERB VVFIN _ 4 acl 4:acl Entity=e6[2/2])|SpaceAfter=No
    10 . . PUNCT $. _ 5 punct 5:punct _
""")
