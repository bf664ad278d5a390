"""What the agent says besides the script's questions. None of it is measured, or part of a script's identity."""

PHRASES = {
    "greeting": "Hello. I am a computer, and I am going to ask you some questions.",
    "explanation": "Take as long as you like. You need not press anything. When you have finished, I will move on.",
    "commands": 'To hear a question again, just say, "Say that again." To move on sooner, say, "That\'s all."',
    "practice": "Here is one for practice. What do you like to have for breakfast?",
    "begin": "Good. Now we will begin.",
    "take_time": "Take your time.",
    "more": "Is there anything more?",
    "thanks": "Thank you.",
    "keep_going": "Keep going until the tone.",
    "time_up": "Time is up. Thank you.",
    "end": "That is the end. Please hand the computer back to the nurse.",
    "animals_reminder": "Any animals at all.",
    "p_words_reminder": "Words that begin with the letter P.",
}
