"""The past participles that the regular spelling rules do not give."""

from narrative_spacy.english import word_set

_IRREGULAR = """
    arise arisen; awake awoken; be been; bear borne; beat beaten; begin begun; bend bent;
    beseech besought; bind bound; bite bitten; bleed bled; blow blown; break broken; breed bred;
    bring brought; build built; buy bought; catch caught; choose chosen; cling clung; creep crept;
    deal dealt; dig dug; do done; draw drawn; drink drunk; drive driven; eat eaten; fall fallen;
    feed fed; feel felt; fight fought; find found; flee fled; fling flung; fly flown;
    forbid forbidden; forget forgotten; forsake forsaken; freeze frozen; get got; give given;
    go gone; grind ground; grow grown; hang hung; have had; hear heard; hew hewn; hide hidden;
    hold held; keep kept; kneel knelt; know known; lay laid; lead led; leave left; lend lent;
    light lit; lose lost; make made; mean meant; meet met; mow mown; pay paid; rend rent;
    ride ridden; ring rung; rise risen; say said; see seen; seek sought; sell sold; send sent;
    sew sewn; shake shaken; shine shone; shoe shod; shoot shot; show shown; shrink shrunk;
    sing sung; sink sunk; sit sat; slay slain; sleep slept; slide slid; sling slung;
    smite smitten; sow sown; speak spoken; speed sped; spend spent; spin spun; spit spat;
    spring sprung; stand stood; steal stolen; stick stuck; sting stung; strew strewn;
    strike struck; string strung; swear sworn; sweep swept; swim swum; swing swung; take taken;
    teach taught; tear torn; tell told; think thought; throw thrown; tread trodden; wake woken;
    wear worn; weave woven; weep wept; win won; wind wound; wring wrung; write written;
    behave behaved; belay belayed; relay relayed; mimic mimicked; panic panicked;
    traffic trafficked
"""
_UNCHANGED = word_set("""
    bet bid broadcast burst cast come cost cut hit hurt let put quit read rid run set shed shut
    slit split spread thrust upset
""")
_DOUBLING = word_set("""
    abhor acquit admit allot commit compel confer control defer deter dispel emit enrol equip
    excel expel handicap incur infer kidnap occur omit outwit patrol permit prefer program propel
    rebel refer regret repel submit transfer transmit unplug unwrap unzip worship
""")
"""Verbs of several syllables that double their last letter."""

PAST_PARTICIPLES = (
    dict(map(str.split, _IRREGULAR.split(";")))
    | {verb: verb for verb in _UNCHANGED}
    | {verb: f"{verb}{verb[-1]}ed" for verb in _DOUBLING}
)
VERB_PREFIXES = ("be", "for", "fore", "mis", "out", "over", "re", "un", "under", "up", "with")
"""A verb with one of these inflects like the rest of it: "overtake" like "take"."""
