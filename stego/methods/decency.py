"""Words that no cover may hold, whatever its corpus did: obscene ones, and those that would alarm whoever sees it.

Too many is harmless, so innocent senses go as well. Only the writer uses these lists, and they are free to change.
"""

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
# Stems, which match with any ending.
_ALARMING_STEMS = """
    abduct abus amputat arrest arson assassin assault autops behead bleed blood bomb brothel brutal burglar butcher
    cannibal cemeter cocaine coffin corpse crimin crucif deadl decapitat detonat drown drug emergenc erotic execution
    explod explosi fatal felon funeral genocid grenade gunfire gunm gunpowder gunshot handgun heroin hijack holocaust
    homicid hostage incest kidnap kill lethal lynch maim manslaughter marijuana massacr molest morgue murder mutilat
    naked nazi overdos paedophil pedophil pervert pistol poison police prison prostitut psychopath ransom revolver rifle
    robber sadis seduc sex shoplift shotgun slaughter slave smuggl strangl suffocat suicid terroris thie tortur
    trafficking underage undress unconscious vandal victim violen virgin weapon
"""
_ALARMING_WORDS = """
    ambulance attack attacked attacker attacking bled bullet buried burial cancer choke choked choking condom cop crime
    dagger dead death deceased die died dying gallows gang gangster grave gun hanged hitman hurting injured jail jailed
    knife knives lust mafia mob mugged nude nudity perish perished pregnant rob robbed robbing shoot shooter shooting
    shootout shot slain slay slayer stab stabbed stabbing stalker stalking steal stealing stole stolen stripper sword
    theft threat threaten threatened threatening tumor war wound wounded
"""
_CHILD = "(?:baby|babies|boy|child|children|daughter|girl|kid|son|toddler)s?"
_PERIL = (
    "(?:alone|burned|choking|danger|disappeared|fell|fever|hit|hospital|hurt|locked|lost|missing|screaming|stranger)"
)
_PHRASES = "pass(?:ed|ing) away|(?:on|caught) fire|car (?:accident|crash)|(?:broken?|break) into|(?:can't|not) breath"

_OBSCENE = re.compile(rf"{_ANYWHERE}|\b(?:{'|'.join(_WHOLE.split())})(?:e?s)?\b")
_ALARMING = re.compile(rf"\b(?:{'|'.join(_ALARMING_STEMS.split())}|{_PHRASES})")
_ALARMING_WORD = re.compile(rf"\b(?:{'|'.join(_ALARMING_WORDS.split())})s?\b")
_A_CHILD, _A_PERIL = re.compile(rf"\b{_CHILD}\b"), re.compile(rf"\b{_PERIL}\b")


def is_indecent(text: str, is_english: bool = True) -> bool:
    """Whether a word or a sentence is obscene or alarming."""
    folded = text.casefold()
    if _OBSCENE.search(folded) or _ALARMING.search(folded):
        return True
    # Elsewhere these short words may be among the commonest, as "die" and "war" are in German.
    return is_english and bool(_ALARMING_WORD.search(folded) or (_A_CHILD.search(folded) and _A_PERIL.search(folded)))
