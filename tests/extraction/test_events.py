# ruff: noqa: E501
import pytest

from narrative_spacy.english.inflection import lemma_by_spelling
from narrative_spacy.extraction.events import predicates
from narrative_spacy.parsing.repairs import tree_of
from tests.extraction.parses import parse


def events(sentence):
    doc = parse(sentence)
    return "; ".join(
        "not " * found["negated"]
        + "_".join(filter(None, [found["verb"], found["particle"]]))
        + "".join(f" {dep}={doc[head]}" for dep, head in found["roles"])
        for found in predicates(tree_of(doc))
    )


# fmt: off
CASES = {
    "passive with agent": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 seen=see/VBN/ROOT/2 by/IN/agent/2 Ida/NNP/pobj/3", "see nsubj=Ida dobj=He"),
    "joined passives share the agent": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 held=hold/VBN/ROOT/2 and/CC/cc/2 fed=feed/VBN/conj/2 by/IN/agent/4 Ida/NNP/pobj/5", "hold nsubj=Ida dobj=He; feed nsubj=Ida dobj=He"),
    "active after a passive": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 held=hold/VBN/ROOT/2 but/CC/cc/2 fled=flee/VBD/conj/2", "hold dobj=He; flee nsubj=He"),
    "be gone is not passive": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 gone=go/VBN/ROOT/2", "go nsubj=He"),
    "copula lends its subject": ("He/PRP/nsubj/1 was=be/VBD/ROOT/1 ill/JJ/acomp/1 and/CC/cc/1 slept=sleep/VBD/conj/1", "sleep nsubj=He"),
    "shared object": ("I/PRP/nsubj/1 wash/VBP/ROOT/1 and/CC/cc/1 dry/VBP/conj/1 it/PRP/dobj/3", "wash nsubj=I dobj=it; dry nsubj=I dobj=it"),
    "intransitive takes no share": ("I/PRP/nsubj/1 turn/VBP/ROOT/1 and/CC/cc/1 see/VBP/conj/1 it/PRP/dobj/3", "turn nsubj=I; see nsubj=I dobj=it"),
    "joined nouns": ("Al/NNP/nsubj/3 and/CC/cc/0 Bo/NNP/conj/0 run/VBP/ROOT/3", "run nsubj=Al nsubj=Bo"),
    "subject control": ("I/PRP/nsubj/1 promise/VBP/ROOT/1 Al/NNP/dobj/1 to/TO/aux/4 stay/VB/xcomp/1", "promise nsubj=I dobj=Al; stay nsubj=I"),
    "object control": ("I/PRP/nsubj/1 ask/VBP/ROOT/1 Al/NNP/dobj/1 to/TO/aux/4 stay/VB/xcomp/1", "ask nsubj=I dobj=Al; stay nsubj=Al"),
    "object in the next clause": ("I/PRP/nsubj/1 see/VBP/ROOT/1 Al/NNP/nsubj/3 fall/VB/ccomp/1", "see nsubj=I dobj=Al; fall nsubj=Al"),
    "purpose": ("I/PRP/nsubj/1 need/VBP/ROOT/1 money/NN/dobj/1 to/TO/aux/4 travel/VB/xcomp/1", "need nsubj=I dobj=money; travel nsubj=I"),
    "in order to": ("I/PRP/nsubj/1 run/VBP/ROOT/1 in/IN/prep/1 order/NN/pobj/2 to/TO/aux/5 win/VB/acl/3", "run nsubj=I prep_in=order; win nsubj=I"),
    "gerund of the object": ("I/PRP/nsubj/1 thank/VBP/ROOT/1 Al/NNP/dobj/1 for/IN/prep/1 coming=come/VBG/pcomp/3", "thank nsubj=I dobj=Al; come nsubj=Al"),
    "semi-auxiliary": ("I/PRP/nsubj/3 do/VBP/aux/3 not/RB/neg/3 have/VB/ROOT/3 to/TO/aux/5 go/VB/xcomp/3", "not go nsubj=I"),
    "extraposition": ("It/PRP/nsubj/1 is=be/VBZ/ROOT/1 hard/JJ/acomp/1 to/TO/aux/4 go/VB/xcomp/1", ""),
    "passive participle": ("Hurt=hurt/VBN/advcl/3 ,/,/punct/3 I/PRP/nsubj/3 flee/VBP/ROOT/3", "hurt dobj=I; flee nsubj=I"),
    "relative without pronoun": ("I/PRP/nsubj/1 lose/VBP/ROOT/1 rings/NNS/dobj/1 Al/NNP/nsubj/4 buys=buy/VBZ/relcl/2", "lose nsubj=I dobj=rings; buy nsubj=Al dobj=rings"),
    "relative of time": ("I/PRP/nsubj/1 rue/VBP/ROOT/1 days=day/NNS/dobj/1 Al/NNP/nsubj/4 sings=sing/VBZ/relcl/2", "rue nsubj=I dobj=days; sing nsubj=Al"),
    "stranded preposition": ("I/PRP/nsubj/1 sell/VBP/ROOT/1 huts/NNS/dobj/1 we/PRP/nsubj/4 live/VBP/relcl/2 in/IN/prep/4", "sell nsubj=I dobj=huts; live nsubj=we prep_in=huts"),
    "inversion": ("No/UH/intj/3 ,/,/punct/3 \"/''/punct/3 said=say/VBD/ROOT/3 Al/NNP/dobj/3", "say nsubj=Al"),
    "there lived": ("There/EX/expl/1 lived=live/VBD/ROOT/1 kings/NNS/dobj/1", "live nsubj=kings"),
    "an order has no subject": ("Run=run/VB/advcl/4 ,/,/punct/4 \"/''/punct/4 I/PRP/nsubj/4 said=say/VBD/ROOT/4", "say nsubj=I"),
    "dative": ("I/PRP/nsubj/1 give/VBP/ROOT/1 Al/NNP/dative/1 tea/NN/dobj/1", "give nsubj=I dobj=tea dative=Al"),
    "dative with to": ("I/PRP/nsubj/1 give/VBP/ROOT/1 tea/NN/dobj/1 to/IN/dative/1 Al/NNP/pobj/3", "give nsubj=I dobj=tea prep_to=Al"),
    "out of": ("I/PRP/nsubj/1 get/VBP/ROOT/1 out/IN/prep/1 of/IN/prep/2 bed/NN/pobj/3", "get nsubj=I prep_out_of=bed"),
    "back to": ("I/PRP/nsubj/1 go/VBP/ROOT/1 back/RB/advmod/1 to/IN/prep/2 bed/NN/pobj/3", "go nsubj=I prep_to=bed"),
    "irregular form": ("I/PRP/nsubj/1 drank/VBP/ROOT/1", "drink nsubj=I"),
    "past of another verb": ("I/PRP/nsubj/1 lay/VBD/ROOT/1", "lie nsubj=I"),
    "a verb of its own": ("I/PRP/nsubj/1 lay/VBP/ROOT/1 eggs/NNS/dobj/1", "lay nsubj=I dobj=eggs"),
    "particle": ("I/PRP/nsubj/1 give/VBP/ROOT/1 up/RP/prt/1", "give_up nsubj=I"),
    "negation over or": ("I/PRP/nsubj/2 never/RB/neg/2 eat/VBP/ROOT/2 or/CC/cc/2 drink/VBP/conj/2", "not eat nsubj=I; not drink nsubj=I"),
    "negation stops at but": ("I/PRP/nsubj/2 never/RB/neg/2 eat/VB/ROOT/2 but/CC/cc/2 drink/VB/conj/2", "not eat nsubj=I; drink nsubj=I"),
    "curly negation": ("I/PRP/nsubj/3 did=do/VBD/aux/3 n’t=not/RB/advmod/3 eat/VB/ROOT/3", "not eat nsubj=I"),
    "not only": ("I/PRP/nsubj/3 not/RB/neg/3 only/RB/advmod/3 eat/VBP/ROOT/3", "eat nsubj=I"),
    "not just": ("I/PRP/nsubj/4 did=do/VBD/aux/4 n't=not/RB/neg/4 just/RB/advmod/4 read/VB/ROOT/4", "read nsubj=I"),
    "not merely": ("I/PRP/nsubj/4 did=do/VBD/aux/4 n’t=not/RB/advmod/4 merely/RB/advmod/4 read/VB/ROOT/4", "read nsubj=I"),
    "not just an object": ("I/PRP/nsubj/1 read/VBD/ROOT/1 not/RB/neg/1 just/RB/advmod/4 it/PRP/dobj/1", "read nsubj=I dobj=it"),
    "just not": ("I/PRP/nsubj/4 just/RB/advmod/4 did=do/VBD/aux/4 not/RB/neg/4 read/VB/ROOT/4", "not read nsubj=I"),
    "cannot just": ("I/PRP/nsubj/4 can/MD/aux/4 not/RB/neg/4 just/RB/advmod/4 leave/VB/ROOT/4", "not leave nsubj=I"),
    "do not just": ("Do/VB/aux/3 not/RB/neg/3 just/RB/advmod/3 take/VB/ROOT/3 it/PRP/dobj/3", "not take dobj=it"),
    "not just then": ("I/PRP/nsubj/5 did=do/VBD/aux/5 not/RB/neg/5 just/RB/advmod/4 then/RB/advmod/5 read/VB/ROOT/5", "not read nsubj=I"),
    "weather": ("It/PRP/nsubj/1 began=begin/VBD/ROOT/1 to/TO/aux/3 rain/VB/xcomp/1", ""),
    "subject taken for a modifier": ("The/DT/det/2 hen/NN/compound/2 clucked=cluck/VBD/ROOT/2", "cluck nsubj=hen"),
    "two subjects": ("I/PRP/nsubj/1 eat/VBP/ROOT/1 figs/NNS/dobj/1 which/WDT/nsubj/5 we/PRP/nsubj/5 grow/VBP/relcl/2", "eat nsubj=I dobj=figs; grow nsubj=we dobj=figs"),
    "speech taken for a subject": ("Stop/NN/nsubj/3 !/./punct/0 \"/''/punct/0 cried=cry/VBD/ROOT/3 Al/NNP/dobj/3", "cry nsubj=Al"),
    "contracted has": ("She/PRP/nsubjpass/2 's=be/VBZ/auxpass/2 won=win/VBN/ROOT/2 it/PRP/dobj/2", "win nsubj=She dobj=it"),
    "contracted is": ("She/PRP/nsubjpass/2 's=be/VBZ/auxpass/2 robbed=rob/VBN/ROOT/2", "rob dobj=She"),
    "the first to": ("Al/NNP/nsubj/1 was=be/VBD/ROOT/1 the/DT/det/3 first/JJ/attr/1 to/TO/aux/5 leave/VB/relcl/3", "leave nsubj=Al"),
    "a name before a participle": ("I/PRP/nsubj/1 see/VBP/ROOT/1 Al/NNP/npadvmod/3 feeding=feed/VBG/ccomp/1 pigs/NNS/dobj/3", "see nsubj=I dobj=Al; feed nsubj=Al dobj=pigs"),
    "a participle taken for a noun": ("I/PRP/nsubj/1 watch/VBP/ROOT/1 Al/NNP/compound/4 baking/NN/compound/4 pies/NNS/dobj/1", "watch nsubj=I dobj=Al; bake nsubj=Al dobj=pies"),
    "a repair makes no cycle": ("I/PRP/nsubj/1 see/VBP/acl/3 Al/NNP/compound/4 baking/NN/ROOT/3 pies/NNS/dobj/1", "see nsubj=I dobj=pies"),
    "a state": ("She/PRP/nsubjpass/2 was=be/VBD/auxpass/2 relieved=relieve/VBN/ROOT/2", ""),
    "a state with an agent": ("She/PRP/nsubjpass/2 was=be/VBD/auxpass/2 relieved=relieve/VBN/ROOT/2 by/IN/agent/2 Al/NNP/pobj/3", "relieve nsubj=Al dobj=She"),
    "a participle as preposition": ("I/PRP/nsubj/1 get/VBP/ROOT/1 mail/NN/dobj/1 concerning=concern/VBG/acl/2 rent/NN/dobj/3", "get nsubj=I dobj=mail"),
    "a filler": ("I/PRP/nsubj/1 left=leave/VBD/ROOT/1 ,/,/punct/4 you/PRP/nsubj/4 know/VBP/parataxis/1 ././punct/1", "leave nsubj=I"),
    "a stranded do": ("I/PRP/nsubj/1 sing/VBP/ROOT/1 as/IN/mark/4 you/PRP/nsubj/4 do/VBP/advcl/1", "sing nsubj=I"),
    "any verb as a speech tag": ("No/UH/intj/3 ,/,/punct/3 \"/''/punct/3 drawled=drawl/VBD/ROOT/3 Al/NNP/dobj/3", "drawl nsubj=Al"),
    "a speaker in another role": ("No/UH/intj/3 ,/,/punct/3 \"/''/punct/3 said=say/VBD/ROOT/3 Rose/JJ/oprd/3", "say nsubj=Rose"),
    "verbs joined by a comma": ("He/PRP/nsubj/1 rose=rise/VBD/ccomp/3 ,/,/punct/3 took=take/VBD/ROOT/3 it/PRP/dobj/3", "rise nsubj=He; take nsubj=He dobj=it"),
    "a direction first": ("I/PRP/nsubj/1 ring/VBP/ROOT/1 and/CC/cc/1 in/RP/advmod/4 steps=step/VBZ/conj/1 Al/NNP/dobj/4", "ring nsubj=I; step nsubj=Al"),
    "an aim": ("His/PRP$/poss/1 aim/NN/nsubj/2 was=be/VBD/ROOT/2 to/TO/aux/4 win/VB/xcomp/2", "win nsubj=His"),
    "a gerund after a noun": ("I/PRP/nsubj/1 have/VBP/ROOT/1 hopes/NNS/dobj/1 of/IN/prep/2 winning=win/VBG/pcomp/3", "have nsubj=I dobj=hopes; win nsubj=I"),
    "without": ("I/PRP/nsubj/1 go/VBP/ROOT/1 without/IN/prep/1 paying=pay/VBG/pcomp/2", "go nsubj=I; not pay nsubj=I"),
    "neither nor": ("I/PRP/nsubj/2 neither/CC/preconj/2 eat/VBP/ROOT/2 nor/CC/cc/2 drink/VBP/conj/2", "not eat nsubj=I; not drink nsubj=I"),
    "neither subject": ("Neither/CC/preconj/1 Al/NNP/nsubj/4 nor/CC/cc/1 Bo/NNP/conj/1 came=come/VBD/ROOT/4", "not come nsubj=Al nsubj=Bo"),
    "not true": ("It/PRP/nsubj/1 is=be/VBZ/ROOT/1 not/RB/neg/1 true/JJ/acomp/1 that/IN/mark/6 I/PRP/nsubj/6 lie/VBP/ccomp/1", "not lie nsubj=I"),
    "true": ("It/PRP/nsubj/1 is=be/VBZ/ROOT/1 true/JJ/acomp/1 that/IN/mark/5 I/PRP/nsubj/5 lie/VBP/ccomp/1", "lie nsubj=I"),
    "a passive headline": ("Man/NN/nsubj/1 arrested=arrest/VBD/ROOT/1", "arrest dobj=Man"),
    "an active headline": ("Output/NN/nsubj/1 increased=increase/VBD/ROOT/1", "increase nsubj=Output"),
    "a sentence is no headline": ("Men/NNS/nsubj/1 cooked=cook/VBD/ROOT/1 ././punct/1", "cook nsubj=Men"),
    "a name without a stop": ("Mary/NNP/nsubj/1 cooked=cook/VBD/ROOT/1", "cook nsubj=Mary"),
    "a headline's infinitive": ("Acme/NNP/ROOT/0 to/TO/aux/2 buy/VB/relcl/0 mill/NN/dobj/2", "buy nsubj=Acme dobj=mill"),
    "a passive tagged as a past": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 held=hold/VBN/ROOT/2 and/CC/cc/2 searched=search/VBD/conj/2", "hold dobj=He; search dobj=He"),
    "an object makes it active": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 held=hold/VBN/ROOT/2 and/CC/cc/2 told=tell/VBD/conj/2 lies/NNS/dobj/4", "hold dobj=He; tell nsubj=He dobj=lies"),
    "a recipient first": ("He/PRP/nsubjpass/2 was=be/VBD/auxpass/2 given=give/VBN/ROOT/2 tea/NN/dobj/2", "give dobj=tea dative=He"),
    "a recipient last": ("Tea/NN/nsubjpass/2 was=be/VBD/auxpass/2 given=give/VBN/ROOT/2 him/PRP/dobj/2", "give dobj=Tea dative=him"),
    "a causative": ("I/PRP/nsubj/1 make/VBP/ROOT/1 Al/NNP/nsubj/3 laugh/VB/ccomp/1", "make nsubj=I dobj=Al; laugh nsubj=Al"),
    "an adjective's subject": ("I/PRP/nsubj/1 consider/VBP/ROOT/1 Al/NNP/nsubj/3 mad/JJ/ccomp/1", "consider nsubj=I dobj=Al"),
    "an it that stands for a clause": ("I/PRP/nsubj/1 find/VBP/ROOT/1 it/PRP/nsubj/3 hard/JJ/ccomp/1 for/IN/prep/3 us/PRP/pobj/4", "find nsubj=I"),
    "a wish has no purpose": ("I/PRP/nsubj/1 like/VBP/ROOT/1 boys=boy/NNS/dobj/1 to/TO/aux/4 work/VB/advcl/1", "like nsubj=I dobj=boys; work nsubj=boys"),
    "so began": ("So/RB/advmod/1 began=begin/VBD/ROOT/1 war/NN/dobj/1", "begin nsubj=war"),
    "a verb tagged as an adjective": ("I/PRP/nsubj/1 paid=pay/VBD/ROOT/1 and/CC/cc/1 ubered/JJ/conj/1", "pay nsubj=I; uber nsubj=I"),
}
# fmt: on


@pytest.mark.parametrize(("sentence", "expected"), CASES.values(), ids=CASES)
def test_roles(sentence, expected):
    assert events(sentence) == expected


def test_the_governor_is_the_verb_that_an_infinitive_completes():
    doc = parse("I/PRP/nsubj/1 hope/VBP/ROOT/1 to/TO/aux/3 eat/VB/xcomp/1 and/CC/cc/3 go/VB/conj/3")
    assert [found["governor"] for found in predicates(tree_of(doc))] == [None, "hope", "hope"]


def test_gerunds_are_lemmatized_by_spelling():
    forms = "mending baking digging pulling waving saddling eating sewing king something nets"
    lemmas = ["mend", "bake", "dig", "pull", "wave", "saddle", "eat", "sew", None, None, None]
    assert list(map(lemma_by_spelling, forms.split())) == lemmas
