"""Recognises sexual words, obscenities and slurs, so that pages can hide them.

`_LABELLED` holds words that WordNet 3.0 (Princeton University) labels as an obscenity, an ethnic
slur or a disparagement; a test compares the two. The other lists are model-labelled, and cover
English and the commonest German words. Words whose usual sense is harmless ("boy", "frog") and
neutral words for a group of people are in none of them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

_LABELLED = """
    ass bastard blackamoor boche caffer caffre chinaman chink cock coolie cooly coon crap dago
    darkey darkie darky dick dyke fag faggot fagot ginzo gook greaseball greaser honkey honkie honky
    hymie injun jap jigaboo kaffir kafir kike kraut krauthead moonie negro negroid nigga nigger
    nigra nookie nooky paleface papist pecker picaninny piccaninny pickaninny poof poove prick putz
    redskin sheeny shegetz shiksa shikse shite shtup spic spick spik turd wetback whitey wog wop yid
    bugger_all half_breed half_caste indian_giver red_indian red_man slant_eye
    street_arab uncle_tom white_trash yellow_man yellow_woman
"""
_SLURS = """
    beaner chinky coonass faggotry faggoty faggy fatass gippo golliwog golliwogg gyp gypped gyppo
    homo hottentot kanake kyke ladyboy lesbo lezzie marrano mongoloid mulatto neger negress niggah
    niggaz octoroon paki pikey polack pommy poofter quadroon raghead retard retarded sambo
    sandnigger schwuchtel shemale sodomite spastic spaz spazz squaw towelhead trannie tranny
    zigeuner
"""
_SEXUAL = """
    anal anilingus anus areola arsch arse assed autoerotic autoeroticism autofellatio badass bareass
    bawdyhouse bbw bdsm beastiality bestiality bimbo bitchery bitchiness bitchy bj bollock bondage
    boner boob boobage boobie booty bordello brothel bunghole busty buttock buttplug buttsex buxom
    callgirl camgirl cathouse clit clitoral clitoric clitoris coital coitus crappy cuckoldry
    cunnilinctus cunnilingus cybersex douche douchebag douchebaggery douchey dumbass ejaculation
    ejaculator ejaculatory erotic erotica erotically eroticism erotism exhibitionism exhibitionist
    fellatio fellation femdom fetish fetishism fetishist fetishistic fick ficken fickt fingering
    fisting floozie floozy foreplay fornication fotze fotzen foursome gefickt geil geile genital
    genitalia glans hardcore harlot harlotry homoerotic homoeroticism hooker horney horny hottie
    hure huren hussy incest incestual incestuous incestuously jackass jackoff jailbait jerkoff kinky
    labia literotica lolita masochism masochist masochistic milf minge molestation molestor muff
    muschi nackt nackte naked nipple nubile nude nudity nutte nutten nymphet nympho nymphomania
    nymphomaniac nymphomaniacal orgasmic orgy outercourse paedophile paedophilia pantie panty
    pantyhose pederast pederasty pedophile pedophilia pedophilic penile penis phallic phallus
    poontang prostitution pube pussy rapist sadomasochism sadomasochist sadomasochistic schlampe
    schlampen schlong schwanz scrotal scrotum semen sexbot sexcam sexcapade sexier sexiest sexily
    sexiness sexploitation sexpot sexting sextoy sexxy sexy sexyness skank skanky slattern slut
    sluttish sluttishness slutty smutty sodomist sodomy softcore sonofabitch strapon streetwalker
    stripper striptease stripteaser strumpet sumbitch swinger testicle threesome tit titten tittie
    titty topless tribadism trollop twat twink vagina vaginae vaginal vaginally vibrator voyeur
    voyeurism voyeuristic vulva vulval vulvar wankery wichsen wichser xxx xxxx anal_sex blow_job
    call_girl group_sex hand_job jack_off jerk_off oral_sex phone_sex sex_starved sex_toy
"""
_VERBS = """
    bitch bugger cuckold cum ejaculate fellate fetishise fetishize fornicate molest orgasm piss
    prostitute rape shag shit sodomise sodomize spank wank whore
"""
# Only these count inside a longer word, as in a web address: no harmless word holds them.
_ROOTS = re.compile(
    "fuck|porn|asshole|arsehole|arschloch|asswipe|asslick|blowjob|handjob|footjob|cumshot|gangbang"
    "|dildo|masturb|hentai|bukkake|cocksuck|dickhead|jizz|creampie|deepthroat|upskirt"
    "|^(?:bitch|cunt|nigger|slut[bt]|whore|shit(?!t?ak|tah|tim|zu))|whores?$"
    "|(?:ape|bat|bull|chicken|cow|diddly|dip|dog|dumb|gob|horse|jack|pig)shit"
)
# Words and pairs that only look like one of the above.
_HARMLESS = """
    agapornis bjs craps cummer cummers cummings gyps lesbos ball_cock ballota_nigra
    betula_nigra black_cock blue_tit brassica_nigra bush_tit caffer_cat centaurea_nigra
    chaparral_cock ciconia_nigra coal_tit cock_a cock_and cock_of coon_bear coon_cat crap_game
    crap_shooter crap_shooting cum_laude dalbergia_nigra danielsen_horney dick_cheney dick_fosbury
    dick_test dick_tracy dick_turpin domestic_ass doo_wop ecce_homo encephalartos_caffer escape_cock
    fighting_cock fraxinus_nigra genus_homo genus_phallus great_tit half_cock han_gook homo_erectus
    homo_habilis homo_heidelbergensis homo_rhodesiensis homo_sapiens homo_soloensis honky_tonk
    horny_frog horny_layer horny_structure jackass_bat jackass_penguin jenny_ass joe_hooker
    joseph_hooker juglans_nigra jungle_cock kaffir_cat kaffir_corn kaffir_lime kafir_corn
    kamekeha_paki karen_horney laughing_jackass maine_coon melanitta_nigra min_gook moby_dick
    morus_nigra naked_eye naked_mole naked_muzzled naked_option naked_tailed nude_mouse oilseed_rape
    phyllostachys_nigra pinus_nigra populus_nigra prick_up prunus_nigra pussy_cat pussy_paw
    pussy_paws pussy_willow quercus_nigra rape_oil richard_hooker rio_negro salix_nigra
    sambucus_nigra shag_rug spastic_abasia spastic_bladder spastic_colon spastic_paralysis spic_and
    spick_and spotted_dick stripper_well substantia_nigra synercus_caffer tit_for tit_tat
    turkey_cock wild_ass wild_rape wire_stripper wren_tit
"""
_LETTERS = re.compile(r"[^\W\d_]+")
_GAP = re.compile(r"[ _-]")


def _inflections(word: str, verb: bool = False) -> set[str]:
    forms = {word, word + "s"}
    if word.endswith(("s", "z", "ch", "sh", "o")):
        forms = {word, word + "es", word + "s" * word.endswith("o")}
    elif word.endswith("man"):
        forms.add(word[:-2] + "en")
    elif re.search("[^aeo]y$", word):
        forms.add(word[:-1] + "ies")
    if verb:
        stem = word + word[-1] if re.search("[aiu][gmt]$", word) else word.removesuffix("e")
        forms |= {stem + ending for ending in ("ed", "ing", "er", "ers", "ings")}
    return forms


_EXEMPT = frozenset(_HARMLESS.split())
_FORMS = frozenset().union(
    *map(_inflections, f"{_LABELLED} {_SLURS} {_SEXUAL}".split()),
    *(_inflections(word, verb=True) for word in _VERBS.split()),
)


def is_explicit(text: str) -> bool:
    """Whether a word, or any word of a phrase, is sexual, obscene or a slur."""
    return _is_listed(text.lower()) if text.isalpha() else any(_spans(text))


def split_explicit(text: str) -> list[str]:
    """The text in pieces, of which every second one is explicit."""
    cuts = [0]
    for start, end in _spans(text):
        if len(cuts) > 1 and start <= cuts[-1]:
            cuts[-1] = end
        else:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _is_listed(word: str) -> bool:
    return (word in _FORMS or bool(_ROOTS.search(word))) and word not in _EXEMPT


def _spans(text: str) -> Iterator[tuple[int, int]]:
    words = [match.span() for match in _LETTERS.finditer(text)]
    # Each word with the one before it, as in "white_trash" or "homo_sapiens".
    pairs = ["", *(_GAP.sub("_", text[a:b].lower()) for (a, _), (_, b) in pairwise(words)), ""]
    for at, (start, end) in enumerate(words):
        if pairs[at] in _FORMS:
            yield words[at - 1][0], end
        elif _is_listed(text[start:end].lower()) and _EXEMPT.isdisjoint(pairs[at : at + 2]):
            yield start, end
