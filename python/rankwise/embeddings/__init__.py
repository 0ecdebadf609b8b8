"""Rankings as vectors and back: codes, embeddings with their exact decoders, and kernels."""

from rankwise.embeddings.hamming import hamming_decode, hamming_embed
from rankwise.embeddings.index import permutation_at, permutation_index
from rankwise.embeddings.kemeny import kemeny_decode, kemeny_embed
from rankwise.embeddings.kernels import kendall_kernel, mallows_kernel
from rankwise.embeddings.lehmer import (
    lehmer_decode,
    lehmer_decode_ties,
    lehmer_embed,
    lehmer_encode,
    lehmer_encode_ties,
    lehmer_round,
)

__all__ = [
    "hamming_decode",
    "hamming_embed",
    "kemeny_decode",
    "kemeny_embed",
    "kendall_kernel",
    "lehmer_decode",
    "lehmer_decode_ties",
    "lehmer_embed",
    "lehmer_encode",
    "lehmer_encode_ties",
    "lehmer_round",
    "mallows_kernel",
    "permutation_at",
    "permutation_index",
]
