"""What a column's name gives away: that it tells who someone is, or when, or what they scored in a test."""

import re

_THING = (
    "subject|subj|patient|pat|participant|person|speaker|record|recording|case|study|sample|row|line|file|interview"
    "|session|visit|hospital|hosp|nhs|chi|serial|site|centre|center|clinic|screening|enrol+ment|randomi[sz]ation|kit"
)
IDENTIFIER = re.compile(
    rf"(.* )?(id|uid|uuid|identifier|mrn|ssn)|id .*|(index|idx|no|nr|number|code|pid|fold|serial|row|rowname|nhs)"
    rf"|(subject|patient|participant|speaker|record|case)|({_THING}) ?(id|no|nr|num|number|code|index)"
)
BIRTH = re.compile(r"dob|d o b|yob|born|birth ?(date|day|year)|(date|year) of birth")
DATE = re.compile(rf"(.* )?(date|datetime|timestamp)( .*)?|((visit|enrol+ment|recording|test) )?year|{BIRTH.pattern}")
PERSONAL = re.compile(
    r"(.* )?((sur|fore|first|last|full|nick|user)?names?|initials|address|street|town|city|post ?code|zip|e ?mail"
    r"|(tele)?phone|tel|mobile|contact|kin|gp|doctor|consultant|clinician|by|employer|passport|insurance"
    r"|notes?|comments?|remarks?|details?|history|text)( .*)?"
)
TEST_SCORE = re.compile(
    r"(.* )?(s?mmse|moca|m?ace|acer|aceiii|cdr|cdrsb|adas|adascog|amts?|gds|phq|gad|hads|faq|iqcode|rudas|slums|npi"
    r"|updrs|mini ?cog|mini mental|6 ?cit|rbans|camcog|addenbrooke s?)( ?\d+)?( .*)?"
)
DESCRIBES = re.compile(
    r"age (at .*|in years|years?|yrs?|y)|(patient|participant) (age|sex|gender)|(sex|gender) (at birth|code|m f|f m)"
    r"|(years (of|in) )?(education|educ|schooling)( years?| yrs?| level)?|centre|center|clinic|hospital|visit|session"
    r"|(study|recruiting) (site|centre|center)|redcap .*|(.* )?diagnosis( .*)?"
)


def in_words(name: str) -> str:
    """A column's name as the patterns above take it: `PatientID` is "patient id", and `MoCA_total` is "moca total"."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])(?<!Mo)", " ", name).strip().casefold()
