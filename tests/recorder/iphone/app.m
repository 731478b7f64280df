/* A scripted app on the stand-in engine, with water classes whose instance variables have the
 * originals' names.
 *
 * usage: app FOLDER upright | turned | rgb565 | skewed-x | skewed-y | alone | alone-wrong */
#define WAVES_ALPHA 0.6F
#import "cocos_water_iphone.h"

#include "../rubber.h"
#include "../waves.h"

typedef struct {
    CGPoint at;
    float strength, front, age;
} Ripple;

static float logged_strength = 1;
static BOOL is_alone;
static CGPoint skew;

@interface pgeRippleSprite : CCNode {
    CCTexture2D *m_texture;
    NSMutableArray *m_rippleList;
    int m_quadCountX, m_quadCountY, m_bufferSize;
    float *m_textureCoordinate, *m_rippleCoordinate;
    float flat[2 * MESH_VERTICES], moved[2 * MESH_VERTICES];
}
- (void)addRipple:(CGPoint)at type:(int)type strength:(float)strength;
- (void)update:(float)dt;
@end

@implementation pgeRippleSprite
- (id)init {
    if (!(self = [super init])) return nil;
    m_texture = [[CCTextureCache sharedTextureCache] addImage:@"tiles.ppm"];
    m_rippleList = [NSMutableArray new];
    m_quadCountX = QUADS_X;
    m_quadCountY = QUADS_Y;
    m_bufferSize = MESH_VERTICES;
    m_textureCoordinate = flat;
    m_rippleCoordinate = moved;
    flatten_mesh(flat);
    if (is_alone) cw_watch(self, "PgeRippleSprite; quad_count = [%d, %d]", QUADS_X, QUADS_Y);
    return self;
}
- (void)dealloc {
    [m_rippleList release];
    [super dealloc];
}
- (void)addRipple:(CGPoint)at type:(int)type strength:(float)strength {
    cw_called(self, "add_ripple; at = [%f, %f]; ripple_type = 'rubber'; strength = %f", at.x, at.y, logged_strength * strength);
    const Ripple ripple = {at, strength, 0, 0};
    if (type == 0) [m_rippleList addObject:[NSMutableData dataWithBytes:&ripple length:sizeof ripple]];
}
- (void)update:(float)dt {
    CW_UPDATE(self, dt, m_texture);
    if ([m_rippleList count] > 0) flatten_mesh(moved);
    for (NSUInteger i = [m_rippleList count]; i-- > 0;) {
        Ripple *ripple = [[m_rippleList objectAtIndex:i] mutableBytes];
        run_ripple(moved, ripple->at.x, ripple->at.y, ripple->strength, &ripple->front, &ripple->age, dt);
    }
}
- (void)draw { draw_mesh(m_texture->name, [m_rippleList count] > 0 ? moved : flat); }
@end

@interface Waves1DNode : CCNode {
    CGRect _bounds;
    int _count;
    float _damping, _diffusion, *_h1, *_h2;
    float now[COLUMNS], before[COLUMNS];
}
- (void)makeSplashAt:(float)x;
@end

@implementation Waves1DNode
- (id)init {
    if (!(self = [super init])) return nil;
    _bounds.size = CGSizeMake(120, 40.25F);
    _count = COLUMNS;
    _damping = 0.98F;
    _diffusion = 0.75F;
    _h1 = before;
    _h2 = now;
    if (is_alone) cw_watch_waves(self, 0, 0, 120, 40.25F, _count, _damping, _diffusion);
    return self;
}
- (void)makeSplashAt:(float)x { now[(int)(x / 5)] += 9 * sinf(x); }
- (void)draw {
    CW_WAVES_STEP(self, _h2) step_waves(_h2, _h1, _damping, _diffusion);
    draw_waves(_h2, _bounds.size.width, _bounds.size.height);
}
@end

/* Leaves its blend function in force for the nodes after it. */
@interface Glow : CCNode
@end

@implementation Glow
- (void)draw { glBlendFunc(GL_ONE, GL_ONE); }
@end

static CCSprite *add_sprite(CCNode *parent, CGPoint position, CCTexture2D *texture) {
    CCSprite *sprite = [parent add:[CCSprite class] at:position];
    sprite->texture = texture;
    sprite->textureRect = (CGRect){{8, 4}, {48, 32}};
    sprite->contentSize = sprite->textureRect.size;
    sprite->anchorInPoints = CGPointMake(24, 16);
    return sprite;
}

static void play(CCDirector *director) {
    CCScene *scene = [[CCScene new] autorelease];
    CCLayerColor *tint = [scene add:[CCLayerColor class] at:CGPointZero];
    tint->contentSize = CGSizeMake(200, 150);
    tint->color = (ccColor3B){20, 90, 160};
    if (is_alone) [scene add:[Glow class] at:CGPointZero];
    pgeRippleSprite *pool = [scene add:[pgeRippleSprite class] at:CGPointMake(10, 70)];
    Waves1DNode *sea = [scene add:[Waves1DNode class] at:CGPointMake(110, 0)];
    CCSprite *boat =
        add_sprite(scene, CGPointMake(170, 90), [[CCTextureCache sharedTextureCache] addImage:@"stripes.ppm"]);
    boat->flipX = YES;
#if COCOS2D_VERSION > 0x00010000
    boat->skewX_ = skew.x;
    boat->skewY_ = skew.y;
#endif
    add_sprite(scene, CGPointMake(200, 140), [[CCTexture2D new] autorelease]); /* a caption comes from no file */
    [director runWithScene:scene];

    /* As in the engine, there are two draws before the first update, and a touch may come between. */
    [director drawScene];
    [pool addRipple:CGPointMake(40.5F, 27) type:0 strength:1];
    [director drawScene];
    for (int frame = 0; frame < 30; ++frame) {
        if (frame % 7 == 2) [sea makeSplashAt:4 * (float)frame + 1.5F];
        [pool update:0.02F + 0.003F * (float)(frame % 4)];
        if (frame == 9) [pool addRipple:CGPointMake(90.5F, 30) type:0 strength:2];
        if (frame < 20) boat->rotation += 3;
        if (frame == 20) [scene.children removeObject:boat];
        [director drawScene];
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 3;
    const int is_turned = strcmp(argv[2], "turned") == 0;
    if (!open_context(is_turned ? 160 : 240, is_turned ? 240 : 160, strcmp(argv[2], "rgb565") == 0)) return 3;
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    CCDirector *director = [CCDirector sharedDirector];
    if (is_turned) director->deviceOrientation = kCCDeviceOrientationLandscapeLeft;
    NSString *here = [[NSFileManager defaultManager] currentDirectoryPath];
    NSString *folder = [here stringByAppendingPathComponent:[NSString stringWithUTF8String:argv[1]]];
    if (strcmp(argv[2], "alone-wrong") == 0) logged_strength = 1.2F;
    if (strcmp(argv[2], "skewed-x") == 0) skew.x = 10;
    if (strcmp(argv[2], "skewed-y") == 0) skew.y = 10;
    is_alone = strncmp(argv[2], "alone", 5) == 0;
    if (is_alone) {
        cw_watch_in([folder UTF8String], 1);
    } else {
        cw_start(folder, 1);
    }
    play(director);
    [pool release];
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
