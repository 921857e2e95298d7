"""The encoder and the decoders in torch: the one definition of the network."""
