"""What transcripts call their speakers and tiers, and how they mark what is no word."""

import re
import unicodedata

from shared.interview import Role

_NAMES: dict[Role, str] = {
    "patient": "patient participant subject interviewee client",
    "companion": "companion com carer caregiver caretaker relative partner spouse wife husband daughter son friend "
    "informant",
    "agent": "agent inv investigator interviewer examiner doctor dr clinician nurse neurologist therapist researcher",
    "other": "other oth unidentified",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_SHORT = {"pat": "patient", "pt": "patient", "par": "participant"}
_FIRST_NAMES = ("Pat", "Son")  # as a video call shows them; in capitals they are codes

_SPEECH = r"words?|utt(erances?)?|speaker|speech|transcript(ion)?|text|tx|orth(ography)?|ort(-mau)?|default"
SPEECH_TIER = re.compile(rf"(^|[\s_@-]+)({_SPEECH})$|^({_SPEECH})@", re.I)  # what to take off, to leave the speaker
_OTHER = r"phones?|phonemes?|syllables?|notes?|comments?|tasks?|questions?|gloss|translation|gestures?|gaze|noises?"
OTHER_TIER = re.compile(rf"(.*[\s_@-])?({_OTHER})|({_OTHER}|ref|ft|%?mor|%?gra|%?wor)@.*|(kan-)?mau", re.I)

_UNCLEAR = r"unintelligible|inaudible|unclear|indistinct|indiscernible|unin|unk"
NOT_MADE_OUT = re.compile(rf"[\[(<{{]\s*({_UNCLEAR})(?![a-z])[^\[\]()<>{{}}]{{0,40}}[\])>}}]|\b(xxx|yyy|spn)\b", re.I)
NOT_SPOKEN = frozenset({"sil", "!sil", "sp", "pau", "nsn", "h#"})  # aligners' labels for silence and noise


def full_name(speaker: str) -> str:
    """The same for all spellings of one speaker's name, such as `*PAR:` and `Participant`."""
    name = unicodedata.normalize("NFKC", speaker).strip(" *:.").casefold()
    return _SHORT.get(name, name)


def role_named(speaker: str) -> Role | None:
    """The role that a name such as `PAR` or `Doctor 2` states. `PAR1` states none: aligners number all voices so."""
    if speaker in _FIRST_NAMES:
        return None
    numbered = _ROLES.get(re.sub(r"[\s_-]*\d+$", "", full_name(speaker)))
    return _ROLES.get(full_name(speaker)) or (None if numbered == "patient" else numbered)
