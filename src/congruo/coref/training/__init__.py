"""Training. Only this package needs PyTorch, and only once a run starts."""
