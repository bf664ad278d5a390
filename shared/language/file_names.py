"""The words that people and recorders put in the names of files and folders, as patterns."""

VISIT = r"visit|session|ses|wave|timepoint"
OCCASION = (
    r"baseline|screening|retest|follow[ _-]?up(?:[ _-]?\d{1,2})?|fu\d{1,2}|month[ _-]?\d{1,2}|\d{1,2}[ _-]?months?"
)
PART = r"part|pt"
MONTH = r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a recorder calls a file, with or without a number.
RECORDER = (
    r"(?:new )?(?:audio|audio_only|video|vid|rec|record|recording|interview|voice|voice memo|memo|sound|zoom|track"
    r"|untitled)"
)
# What says nothing about whose a recording is.
FILLER = r"interviews?|recordings?|audio|video|final|edited|copy|raw|fluency|wav|mp3"
# A numbered folder that holds one person, and one that holds several.
PERSON = r"patient|participant|subject|speaker|person|volunteer|control"
COLLECTION = r"day|week|year|site|set|run|disk|disc|card|tape|box|room|ward|arm|dir|tmp|data|test|new|old|in|out"
# As a folder's name, likelier a group of patients than a task.
GROUPS = ("semantic", "category")
