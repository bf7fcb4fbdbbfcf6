#pragma once

namespace shop {

inline unsigned mix(unsigned hash, unsigned value) {
  hash = hash * 31 + value;
#if CHANGED
  hash ^= hash >> 15;
  hash *= 0x2c1b3c6d;
#endif
  return hash;
}

}  // namespace shop
