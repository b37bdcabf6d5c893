// The playground appends these to Float16bits.h. At home they are in libmlir_float16_utils.
#ifndef MLIRPLAY_FLOAT16_DEFINED
#define MLIRPLAY_FLOAT16_DEFINED
inline f16::f16(float f) : bits(__builtin_bit_cast(uint16_t, static_cast<_Float16>(f))) {}
inline bf16::bf16(float f) {
  uint32_t wide = __builtin_bit_cast(uint32_t, f);
  bits = f != f ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
}
inline std::ostream &operator<<(std::ostream &os, const f16 &f) { return os << float(__builtin_bit_cast(_Float16, f.bits)); }
inline std::ostream &operator<<(std::ostream &os, const bf16 &d) { return os << __builtin_bit_cast(float, uint32_t(d.bits) << 16); }
inline bool operator==(const f16 &f1, const f16 &f2) { return f1.bits == f2.bits; }
inline bool operator==(const bf16 &bf1, const bf16 &bf2) { return bf1.bits == bf2.bits; }
#endif
