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
BIRTH = re.compile(r"dob|d o b|yob|born|birth ?(date|day|year|yr)|(date|year) of birth")
DATE = re.compile(
    r"(.* )?((visit|exam|test|scan|dx|mmse|moca)?date|datetime|time ?stamp)( .*)?|.* dt|(created|recorded) (at|on)"
    rf"|((visit|enrol+ment|recording|test) )?year|{BIRTH.pattern}"
)
PERSONAL = re.compile(
    r"(.* )?((sur|fore|first|last|full|nick|user)?names?|initials|address|street|town|city|post ?code|zip|e ?mail"
    r"|(tele)?phone|tel|mobile|contact|kin|gp|doctor|consultant|clinician|by|employer|passport|insurance"
    r"|notes?|comments?|remarks?|details?|history|text)( .*)?"
)
TEST_SCORE = re.compile(
    r"(.* )?((s|nacc)?(mmse|moca|cdr)\w*|mmscore|mmst|m?ace|acer|aceiii|adas|adascog|amts?|gds|phq|gad|hads|faq|iqcode"
    r"|rudas|slums|npi|updrs|mini ?cog|mini mental|6 ?cit|rbans|camcog|addenbrooke s?|gpcog|tics|tym|3ms|qmci"
    r"|montreal cognitive|dementia rating|cognitive score)( ?\d+)?( .*)?"
)
_WHOSE, _YEARS = "((patient|participant|subject|pt) ?)?", "(years?|yrs?|y)"
AT_ENTRY = "baseline|bl|enrol+ment|consent|entry|screening"
# How sheets head the facts that every study has. A hospital's or clinic's "number" is the patient's, so it is no site.
FACTS = {
    "age": re.compile(
        rf"{_WHOSE}((current|baseline) )?age( at)?( ({AT_ENTRY}|visit|assessment|interview|recording|diagnosis|dx))?"
        rf"( in)?( {_YEARS})?"
    ),
    "sex": re.compile(rf"{_WHOSE}(biological )?(sex|gender)( at birth| code)?( (\d|m|f|male|female|or))*"),
    "education": re.compile(
        rf"{_WHOSE}({_YEARS} (of |in )?)?(full time |formal )?(edu|educ|educat|education|schooling)( in)?( {_YEARS})?"
    ),
    "site": re.compile(
        r"((study|trial|recruiting|recruitment|recording|clinical|hospital|memory) )?"
        r"((site|centre|center) ?(id|no|nr|num|number|code|name)?|(clinic|hospital|institution)( name)?)"
        r"|data access group|dag|nhs trust"
    ),
}
DESCRIBES = re.compile(
    r"age (at .*|(in )?(months|days)|group|band|v\d)|(is )?(fe)?male|educ(ation)? level|visit|session|redcap .*"
    r"|(.* )?diagnosis( .*)?|" + "|".join(fact.pattern for fact in FACTS.values())
)


def in_words(name: str) -> str:
    """A column's name as the patterns above take it: `PatientID` is "patient id", and `MoCA_total` is "moca total"."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])(?<!Mo)", " ", name).strip().casefold()
