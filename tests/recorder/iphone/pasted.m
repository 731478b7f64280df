/* The lines of examples/recording/iphone.m, in classes that have the published members. */
#import "cocos2d.h"

#define RIPPLE_DEFAULT_RADIUS 400
#define RIPPLE_DEFAULT_RIPPLE_CYCLE 0.5F
#define RIPPLE_DEFAULT_LIFESPAN 2

typedef float ccTime;
typedef enum { RIPPLE_TYPE_RUBBER, RIPPLE_TYPE_GEL, RIPPLE_TYPE_WATER } RIPPLE_TYPE;

@interface pgeRippleSprite : CCNode {
    CCTexture2D *m_texture;
    NSMutableArray *m_rippleList;
    int m_quadCountX, m_quadCountY, m_bufferSize;
    CGPoint *m_textureCoordinate, *m_rippleCoordinate;
}
@end

@interface Waves1DNode : CCNode {
    float *_h2;
}
@end

@interface Waves1DNode (Steps)
- (void)verlet;
- (void)diffuse;
@end

#define CCRANDOM_MINUS1_1() 0.25F
/* The lines leave it to their method to use the number that they draw. */
#pragma GCC diagnostic ignored "-Wunused-variable"
#include "recording/iphone.m"
