#ifndef RING_COUNT
#define RING_COUNT 3.0
#endif
#define TURNS(x) ((x) * TAU)

float rings(float radius, float time) {
    return sin(TURNS(radius * RING_COUNT - time));
}
