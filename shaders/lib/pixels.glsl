// Pixels as they are stored, to and from floats in which 1 is white.

#define JOIN(a, b) a##b
#define STORED(depth) JOIN(STORED_, depth)
#define STORED_8 uint
#define STORED_16 uvec2
#define STORED_32 vec4
#define PACK(depth) JOIN(pack_, depth)

vec4 unpack(uint pixel) {
    return unpackUnorm4x8(pixel);
}

vec4 unpack(uvec2 pixel) {
    return vec4(unpackUnorm2x16(pixel.x), unpackUnorm2x16(pixel.y));
}

vec4 unpack(vec4 pixel) {
    return pixel;
}

uint pack_8(vec4 c) {
    return packUnorm4x8(c);
}

uvec2 pack_16(vec4 c) {
    return uvec2(packUnorm2x16(c.rg), packUnorm2x16(c.ba));
}

vec4 pack_32(vec4 c) {
    return c;
}
