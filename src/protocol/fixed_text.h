#pragma once

#include <array>
#include <cstddef>

namespace grindgate::protocol {

// A NUL-terminated string in a buffer of fixed size, which drops whatever does not fit. The probe
// builds its text with this, because it must not use the heap or call libc while it measures.
template <std::size_t Capacity>
class FixedText {
 public:
  FixedText() { data_[0] = '\0'; }
  FixedText& operator<<(char c) {
    if (size_ + 1 < Capacity) data_[size_++] = c;
    data_[size_] = '\0';
    return *this;
  }
  FixedText& operator<<(const char* text) {
    while (*text != '\0') *this << *text++;
    return *this;
  }
  // Appends `value` in decimal, padded with leading zeros to at least `digits` digits.
  FixedText& number(unsigned long value, int digits = 1) {
    if (value >= 10 || digits > 1) number(value / 10, digits - 1);
    return *this << static_cast<char>('0' + value % 10);
  }
  char* c_str() { return data_.data(); }
  std::size_t size() const { return size_; }

 private:
  std::array<char, Capacity> data_;
  std::size_t size_ = 0;
};

// Returns the part of `text` that follows `prefix`, or null if it does not start with `prefix`.
inline const char* after_prefix(const char* text, const char* prefix) {
  while (*prefix != '\0') {
    if (*text++ != *prefix++) return nullptr;
  }
  return text;
}

// Returns the value of the decimal digits at the start of `text`, or 0 if there are none.
inline unsigned long leading_number(const char* text) {
  unsigned long value = 0;
  for (; *text >= '0' && *text <= '9'; ++text) value = value * 10 + (*text - '0');
  return value;
}

}  // namespace grindgate::protocol
