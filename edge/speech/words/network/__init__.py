"""Whisper's network, run by onnxruntime from CTranslate2's file of weights. It takes half of CTranslate2's time."""
