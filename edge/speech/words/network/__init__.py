"""Whisper's network, from CTranslate2's file of weights. onnxruntime runs it sooner than CTranslate2 does."""
