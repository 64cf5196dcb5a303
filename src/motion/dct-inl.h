// The Arai-Agui-Nakajima transforms of eight values in place. This file has no guard: the plain codec and
// each SIMD target include it in their own namespace, after defining
//   Value               16-bit integers, one or a vector, whose + and - wrap
//   fraction(value, f)  floor(value * f / 65536)

HWY_INLINE void forward_dct(Value (&x)[8]) {
  const Value sum0 = x[0] + x[7], sum1 = x[1] + x[6], sum2 = x[2] + x[5], sum3 = x[3] + x[4];
  const Value gap0 = x[0] - x[7], gap1 = x[1] - x[6], gap2 = x[2] - x[5], gap3 = x[3] - x[4];

  const Value outer = sum0 + sum3, inner = sum1 + sum2, outer_gap = sum0 - sum3;
  const Value both = sum1 - sum2 + outer_gap;
  const Value turned = both - fraction(both, 19195);  // 0.7071
  x[0] = outer + inner;
  x[4] = outer - inner;
  x[2] = outer_gap + turned;
  x[6] = outer_gap - turned;

  const Value a = gap3 + gap2, b = gap2 + gap1, c = gap1 + gap0;
  const Value shared = fraction(a - c, 25080);         // 0.3827
  const Value low = a - fraction(a, 30068) + shared;   // 0.5412
  const Value high = c + fraction(c, 20091) + shared;  // 1.3066
  const Value middle = b - fraction(b, 19195);         // 0.7071
  const Value plus = gap0 + middle, minus = gap0 - middle;
  x[1] = plus + high;
  x[7] = plus - high;
  x[5] = minus + low;
  x[3] = minus - low;
}

HWY_INLINE void inverse_dct(Value (&x)[8]) {
  const Value a = x[0] + x[4], b = x[0] - x[4], c = x[2] + x[6], d = x[2] - x[6];
  const Value e = d + fraction(d, 27146) - c;  // 1.4142
  const Value even0 = a + c, even1 = b + e, even2 = b - e, even3 = a - c;

  const Value p = x[1] + x[7], q = x[1] - x[7], r = x[5] + x[3], s = x[5] - x[3];
  const Value t = q + s, u = p - r;
  const Value shared = t + t - fraction(t, 9977);  // 1.8478
  const Value odd0 = p + r;
  const Value odd1 = shared - (s + s + s - fraction(s, 25354)) - odd0;  // 2.6131
  const Value odd2 = u + fraction(u, 27146) - odd1;                     // 1.4142
  const Value odd3 = shared - (q + fraction(q, 5400)) - odd2;           // 1.0824

  x[0] = even0 + odd0;
  x[1] = even1 + odd1;
  x[2] = even2 + odd2;
  x[3] = even3 + odd3;
  x[4] = even3 - odd3;
  x[5] = even2 - odd2;
  x[6] = even1 - odd1;
  x[7] = even0 - odd0;
}
