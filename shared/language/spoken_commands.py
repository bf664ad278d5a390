"""What a patient may say to steer the agent. Only a whole utterance counts, never words inside a sentence."""

import re
from typing import Literal

from shared.language.fillers import is_filler
from shared.language.text import tokens_of

Command = Literal["repeat", "done", "wait"]

# Whisper leans towards the words of the text before, which helps it with a faint voice.
EXPECTED = "Say that again. That's all."

_POLITE = r"(oh|well|so|sorry|i'm sorry|please|ok|okay|right|really|now|thanks|thank you|dear)"
_REPEAT = (
    r"((can|could|would|will) you (please |just )?)?(say (that|it|the question) again|repeat( that| it| the question))"
    r"|say again|come again|repeat|(i )?(beg your )?pardon( me)?|what was (that|the question)( again)?"
    r"|what did you (say|ask)|i didn't (hear|catch) (that|you|the question)"
)
_DONE = (
    r"((no|and|i think) )*(that's|that is|thats) (about )?(all|it|everything)( for now| i can (say|think of))?"
    r"|next question|(i've|i have|i'm|i am) (finished|done)"
)
_NO_MORE = r"no|(no )?(nope|not really|nothing( more| else)?|no more|i don't think so)"
_MORE = r"yes|yeah|(yes )?there is|wait( a minute| a moment)?|just a (minute|moment)|let me think"

_ALWAYS: dict[Command, str] = {"repeat": _REPEAT, "done": _DONE}
# Elsewhere these are answers: "Has that changed?" "No."
_REPLIES: dict[str | None, dict[Command, str]] = {
    "more": {"done": _NO_MORE, "wait": _MORE},
    "thanks": {"done": r"thanks|thank you|ok|okay|all right|alright|you're welcome"},
    "take_time": {"wait": r"thanks|thank you|ok|okay|all right|alright"},
    "keep_going": {"wait": r"ok|okay|all right|alright"},
}


def command_in(utterance: str, after: str | None = None, *, listing: bool = False) -> Command | None:
    """`after` names the agent's phrase to which this is the reply, if it is one.

    While words are being listed, one word alone is an entry: "pardon" begins with P.
    """
    tokens = [token for token in tokens_of(utterance) if not is_filler(token)]
    texts = " ".join(tokens), " ".join(dict.fromkeys(tokens))  # people say a command twice, and so does Whisper
    always = {} if listing and len(set(tokens)) == 1 else _ALWAYS
    for command, pattern in (*always.items(), *_REPLIES.get(after, {}).items()):
        if any(re.fullmatch(rf"({_POLITE} )*({pattern})( {_POLITE})*", text) for text in texts):
            return command
    return None
