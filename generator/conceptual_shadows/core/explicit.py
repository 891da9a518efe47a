"""Recognises sexual words and slurs, so that pages can fold them away.

The list is model-labelled, and covers English and the commonest German words. It errs toward
folding: a folded word is still one click away.
"""

import re

_ANYWHERE = (
    "fuck porn cunt nigger nigga faggot blowjob handjob cumshot gangbang dildo masturb ejacul "
    "whore slut bitch pussy pussies orgasm erotic hentai bukkake cocksuck dickhead asshole "
    "arsehole jizz fetish cunniling fellat sodom vagina clitor nympho bestiality beastiality "
    "threesome foursome creampie deepthroat upskirt shemale ladyboy transsexual transexual "
    "bondage striptease voyeur pedophil paedophil hardcore softcore genital testic nipple "
    "fotze schlampe wichs schwuchtel arschloch"
)
_AT_START = (
    "sex xxx shit bullshit horny nude nudis nudit naked topless bottomless boob titt busty "
    "milf twink lesbo lezz kinky orgy orgies incest penis penile phall vulva scrot wank twat "
    "hooker prostitut brothel stripper spank masochis sadomaso bdsm femdom strapon vibrator "
    "camgirl callgirl playmate lolita nymphet jailbait pantie panty pantyhose interracial "
    "fisting cuckold exhibitionis swinger skank poontang retard spastic tranny trannie wetback "
    "raghead towelhead jigaboo darkie darky pickaninn piccaninn redskin chinaman golliwog "
    "negro negress mulatto coolie mongoloid blackamoor bisexual buttock buttplug buttsex "
    "asswipe asslick assfuck dumbass douche molest smut fick gefickt neger nackt titten muschi "
    "hure nutte kanake zigeuner"
)
_WHOLE = (
    "anal anus ass asses arse cum cums cumming cock cocks dick dicks tit tits clit semen sperm "
    "rape raped rapes raping rapist fag fags fagot dyke dykes homo homos poof poofter queer "
    "kike kikes yid spic spics spick chink chinks gook gooks coon coons dago wop wog jap japs "
    "paki honky honkey honkie squaw sambo gyp hymie sheeny spaz spazz boner prick pecker "
    "schlong dong blowjobs bbw bj hoe hoes ho booty butt butts bimbo hussy trollop harlot "
    "strumpet floozy floozie lesbian lesbians piss pissed pissing hottie hotties babe babes "
    "nubile coed coeds buxom minge snatch muff "
    "puss pubes glans areola fingering shag shagging horney geil geile arsch schwanz"
)
_PATTERN = re.compile(
    "|".join(_ANYWHERE.split())
    + rf"|(?<![^\W\d_])(?:{'|'.join(_AT_START.split())})"
    + rf"|(?<![^\W\d_])(?:{'|'.join(_WHOLE.split())})(?![^\W\d_])"
)
_INNOCENT = re.compile(r"sext(?!ing|oy)|sexagen|retardant|shitake|booby|nudibranch|twinkl|tittle")


def is_explicit(text: str) -> bool:
    """Whether a word, or any word of a phrase, is sexual or a slur."""
    return bool(_PATTERN.search(_INNOCENT.sub("x", text.lower())))
