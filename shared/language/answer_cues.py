"""Turns of phrase that conversation analysis found telling. They match tokens with a space between them."""

import re

EMPTY_WORDS = re.compile(
    r"\b(things?|thingy|thingies|thingummy|thingamajig|stuff|something|somebody|someone|somewhere|whatever|whatsit"
    r"|whatnot|whatchamacallit|what's it called|what do you call (it|them))\b"
)
DONT_KNOW = re.compile(
    r"\b(?<!you )(?<!they )((don't|do not|can't|cannot|can not|couldn't) (really |quite |honestly |even )?"
    r"(know|remember|recall|tell you)|can't (think|say)|dunno|no idea|(?<!you're )not (really |too |quite )?sure"
    r"|haven't (got )?a clue|i've forgotten)\b"
)
ALL_THE_TIME = re.compile(r"\b(all the time|every day|every single day|always|constantly|all day)\b")
ASKS_AGAIN = re.compile(
    r"\b((?<!beg your )pardon|beg your pardon|say (that|it) again|repeat (that|it|the question)"
    r"|what was the question|what did you (say|ask))\b"
)
_KIN = r"wife|husband|partner|daughters?|sons?|family|children|kids|sisters?|brothers?|mum|mother|friends?|doctor|gp"
SOMEONE_ELSE = re.compile(
    rf"\b({_KIN}|(she|he|they)( is| are|'s|'re| does| do| worr\w+)|her|him|them|(some|every)(body|one) else"
    r"|others|nobody|no one|neither|not me|(i'm|i am) not(?! (really |too |quite )?sure))\b"
)
ONESELF = re.compile(r"\b(me|myself|(i am|i'm|i do)(?! (not|afraid|sure|think)\b)|i worry)\b")
BOTH = re.compile(r"\b(both(?! (of )?(my|our|the)\b)|equally|all of us|the two of us)\b")
