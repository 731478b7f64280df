/* The lines that record the two classes of cocos2d-iphone alone. Paste each method's lines into your
 * method of that name, where their comment says, and the #import into the same file.
 *
 * The names of the instance variables are those of the published classes. A number that stands here is
 * one that the class has inside a method, so change it if your copy has another.
 */
#import "cocos_water_alone_iphone.h"

/* The mesh with sine ripples. If your copy defines RIPPLE_BOUNCE, say `reflections = true`. */
@implementation pgeRippleSprite

- (id)initWithFile:(NSString *)filename {
    /* Last, before the return. */
    cw_watch(self, "PgeRippleSprite; quad_count = [%d, %d]; radius = %f; cycle = %f; lifespan = %f; reflections = false",
             m_quadCountX, m_quadCountY, (double)RIPPLE_DEFAULT_RADIUS, (double)RIPPLE_DEFAULT_RIPPLE_CYCLE,
             (double)RIPPLE_DEFAULT_LIFESPAN);
    return self;
}

- (void)addRipple:(CGPoint)pos type:(RIPPLE_TYPE)type strength:(float)strength {
    /* First. */
    const char *const typeNames[3] = {"rubber", "gel", "water"};
    cw_called(self, "add_ripple; at = [%f, %f]; ripple_type = '%s'; strength = %f", pos.x, pos.y, typeNames[type], strength);
}

- (void)update:(ccTime)dt {
    /* First. */
    CW_UPDATE(self, dt, m_texture);
}

- (void)draw {
    /* First. */
    cw_state(self, "tex_coords", [m_rippleList count] ? m_rippleCoordinate : m_textureCoordinate, 2 * (size_t)m_bufferSize);
}

@end

/* The waves. */
@implementation Waves1DNode

- (id)initWithBounds:(CGRect)bounds count:(int)count damping:(float)damping diffusion:(float)diffusion {
    /* Last, before the return. Without the second call, any colour and opacity are accepted.
     * The article's copy has an alpha of 0.3, and Lembcke's own has 0.6. */
    cw_watch_waves(self, bounds.origin.x, bounds.origin.y, bounds.size.width, bounds.size.height, count, damping, diffusion);
    cw_called(self, "set; color = [105, 193, 212]; opacity = %f", 0.3 * 255);
    return self;
}

- (void)draw {
    /* Around your own two messages. It keeps the heights too. The first is `verlet` in the article, and
     * `vertlet` in Lembcke's own file. */
    CW_WAVES_STEP(self, _h2) {
        [self verlet];
        [self diffuse];
    }
}

- (void)makeSplashAt:(float)x {
    /* First. Then write `drawn` in place of the method's own CCRANDOM_MINUS1_1(). */
    const float drawn = cw_splash(self, x, CCRANDOM_MINUS1_1());
}

@end
