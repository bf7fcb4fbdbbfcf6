int add_up(int count) {
  volatile int sum = 0;
  for (int i = 0; i < count; ++i) sum += 1;
  return sum;
}
