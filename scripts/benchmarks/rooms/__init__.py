"""How far a score moves with the room, the noise and the microphone."""
