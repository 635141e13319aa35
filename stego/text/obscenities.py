"""Words that no cover may hold, whatever its corpus did. Too many is harmless, so innocent senses go as well."""

import re

_ANYWHERE = "fuck|shit|cunt|nigg|bitch|whore|fagg|asshol|arsehol|cocksuck|masturbat|ejaculat|porn|blowjob|dildo|goddam"
_WHOLE = """
    anal anus arse ass badass bastard blackamoor blow-job bollock boner boob bugger bullcrap chinaman chinamen chink
    clit clitoris cock coolie coon crap crappy cripple cum dago damn damned dammit darkey darkie darky dick dickhead
    douche douchebag dumbass dyke fag gipsy gipsies gook gypsy gypsies half-breed half-caste handjob heeb hoe homo
    honky hooker horny hottentot hussy injun jackass jap jew jewess jizz kaffir kike kraut lesbo midget mongoloid
    mulatto negress negro nipple nympho octoroon orgasm orgy orgies paki penis pickaninny pimp piss pissed pissing
    poof poon prick pussy pussies quadroon queer raghead rape raped raping rapist redskin retard retarded sambo
    savage schlong scumbag semen skank slut slutty smartass sodomy sodomize sodomized spastic spaz spic spick squaw
    tit titty titties towelhead tranny turd twat vagina wank wanker wetback wop yid
"""
_OBSCENE = re.compile(rf"{_ANYWHERE}|\b(?:{'|'.join(_WHOLE.split())})(?:e?s)?\b")


def is_obscene(folded: str) -> bool:
    """Whether a folded word or text holds a slur or an obscenity."""
    return _OBSCENE.search(folded) is not None
