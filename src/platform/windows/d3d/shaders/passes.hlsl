// The passes that draw: they rotate, map HDR and scale.

Texture2D<float4> source : register(t0);

// The corner of the target's pixel (x, y) lies at origin + x * across + y * down in the source.
cbuffer Mapping : register(b0) {
  float2 origin;
  float2 across;
  float2 down;
  float linear_gain;  // 0 for a source that is sRGB already
};

float2 in_source(float2 position) { return origin + position.x * across + position.y * down; }

float3 to_srgb(float3 light) {
  return lerp(12.92 * light, 1.055 * pow(max(light, 0.0031308), 1 / 2.4) - 0.055, step(0.0031308, light));
}

// One triangle that covers the viewport.
float4 cover(uint corner : SV_VertexID) : SV_Position {
  return float4(float(corner & 1) * 4 - 1, 1 - float(corner & 2) * 2, 0, 1);
}

// Rotates, and maps linear scRGB to sRGB. What is brighter than SDR white is clipped, so that ordinary windows
// keep exactly their colours.
float4 upright(float4 centre : SV_Position) : SV_Target {
  float3 colour = source.Load(int3(floor(in_source(centre.xy)), 0)).rgb;
  if (linear_gain > 0) colour = to_srgb(saturate(colour * linear_gain));
  return float4(colour, 1);
}

// The mean of the area that the pixel covers, as Scaler takes it on the CPU.
float4 scale(float4 centre : SV_Position) : SV_Target {
  float2 low = in_source(floor(centre.xy));
  float2 high = in_source(floor(centre.xy) + 1);
  float4 sum = 0;
  [loop] for (float y = floor(low.y); y < high.y; y += 1) {
    float height = min(y + 1, high.y) - max(y, low.y);
    [loop] for (float x = floor(low.x); x < high.x; x += 1) {
      float width = min(x + 1, high.x) - max(x, low.x);
      sum += width * height * float4(source.Load(int3(x, y, 0)).rgb, 1);
    }
  }
  return sum / sum.a;
}
