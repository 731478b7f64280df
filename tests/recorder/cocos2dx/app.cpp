// A scripted app on the stand-in engine. It prints the frames in which its water really acted.
//
// usage: app sprites | pge | timing | scenes | undescribed | covered
#include "PhysicsRippleSprite.h"
#include "cocos_water_cocos2dx.h"

using namespace cocos2d;

namespace {

int frame = -1; // the first draw comes before any update

template <typename T> T *add(Node *parent, T *child, Vec2 position = {}) {
    parent->addChild(child);
    child->position = position;
    child->release();
    return child;
}

struct Updater : Node {
    std::function<void()> action;
    explicit Updater(std::function<void()> what) : action(std::move(what)) { scheduleUpdate(); }
    void update(float) override { action(); }
};

// `touches` runs before each frame's updates.
void play(Scene *scene, const std::function<void()> &touches) {
    auto director = Director::getInstance();
    director->runWithScene(scene);
    for (; frame < 30; ++frame) {
        touches();
        director->drawScene(0.02F + 0.003F * static_cast<float>(frame % 4));
    }
}

void sprites(Scene *scene) {
    auto tint = add(scene, new LayerColor, {10, 10});
    tint->size = {150, 90};
    tint->color = {20, 90, 160};
    auto boat = add(scene, new Sprite, {60, 50});
    boat->rect = Rect(8, 4, 48, 32);
    boat->anchorInPoints = {24, 16};
    boat->trim = {5, -3};
    auto flag = add(boat, new Sprite, {30, 20});
    flag->rect = Rect(0, 0, 30, 30);
    flag->zOrder = -1;
    auto label = add(scene, new Label, {100, 100});
    label->size = {40, 10};
    auto stats = new Label;
    stats->size = {30, 8};
    Director::getInstance()->showStats(stats);
    Sprite *guest = nullptr;
    play(scene, [&] {
        boat->position.x += 1.25F;
        boat->rotation += 3;
        boat->opacity -= 4;
        label->position.x += 0.5F;
        if (frame == 5) boat->flippedX = true;
        if (frame == 8) boat->texture = TextureCache::getInstance()->addImage("stripes.ppm");
        if (frame == 10) guest = add(scene, new Sprite, {40, 20});
        if (frame == 13) boat->moveTo(scene);
        if (frame == 16) flag->moveTo(guest);
        if (frame == 19) tint->visible = false;
        if (frame == 22) guest->removeFromParent();
    });
}

void pge(Scene *scene) {
    pgeRippleSprite *pool = nullptr;
    const auto rippleIn = [&](int when) {
        return [&pool, when] {
            if (frame == when) pool->addRipple({20.5F + 4 * static_cast<float>(when), 27});
        };
    };
    add(scene, new Updater(rippleIn(6)));
    pool = add(scene, new pgeRippleSprite, {26, 20});
    add(scene, new Updater(rippleIn(2)));
    Scheduler::getInstance()->timers = rippleIn(9);
    Scheduler::getInstance()->timeScale = 1.5F;
    play(scene, [&] {
        rippleIn(12)();
        rippleIn(22)();
        if (frame == 20) pool->reset(), cocos_water::wasReset(pool);
        if (frame != 15) return;
        Director::getInstance()->isPaused = true;
        Director::getInstance()->drawScene(0.25F);
        Director::getInstance()->isPaused = false;
    });
}

void timing(Scene *scene) {
    scene->visible = false; // these stand-ins cannot draw their water
    PhysicsRippleSprite *pool = nullptr;
    const auto actIn = [&](int when) {
        return [&pool, scene, when] {
            if (frame != when) return;
            pool->addRipple({9, 9}, 1);
            cocos_water::physicsRippled(pool, {9, 9}, 1);
            add(scene, new RippleEffectSprite)->onFirstUpdate = [] { printf("ring %d\n", frame); };
        };
    };
    add(scene, new Updater(actIn(8)));
    const PhysicsRippleSpriteConfig config(20, 12, 3, 0.125F);
    pool = add(scene, PhysicsRippleSprite::create("tiles.ppm", config));
    cocos_water::physicsCreated(pool, "tiles.ppm", config);
    pool->onRipple = [] { printf("ripple %d\n", frame); };
    add(scene, new Updater(actIn(3)));
    Scheduler::getInstance()->timers = actIn(13);
    play(scene, actIn(18));
}

Scene *withRipple(Scene *scene, float x) {
    add(scene, new pgeRippleSprite, {x, 20})->addRipple({x + 0.5F, 27});
    return scene;
}

void scenes(Scene *first) {
    auto director = Director::getInstance();
    Scene *second = nullptr, *third = nullptr;
    TransitionScene *transition = nullptr;
    play(withRipple(first, 30), [&] {
        cocos_water::start(); // as each scene's init might
        if (frame == 8) director->replaceScene(second = withRipple(new Scene, 40));
        if (frame == 9) first->release();
        if (frame == 16)
            director->replaceScene(transition = new TransitionScene(second, third = withRipple(new Scene, 50)));
        if (frame == 17) third->isOnStage = true;
        if (frame == 20) director->replaceScene(third);
        if (frame == 21) second->release(), transition->release();
    });
    printf("%d nodes alive\n", Node::alive());
}

struct FoamWaves : Block {};

// Each of these shows for a few frames only.
void undescribed(Scene *scene) {
    withRipple(scene, 10);
    auto pool = add(scene, PhysicsRippleSprite::create("tiles.ppm", {8, 8, 2, 1}), {30, 0});
    pool->size = {20, 20};
    auto slanted = add(scene, new Node, {140, 80});
    slanted->skew = 10;
    add(slanted, new LayerColor)->size = {30, 30};
    auto button = add(scene, new ProtectedNode);
    auto face = button->addProtectedChild(new Sprite);
    face->size = {PICTURE_WIDTH, PICTURE_HEIGHT};
    face->release();
    auto stretched = add(scene, new Sprite, {20, 90});
    stretched->stretch = 0.5F;
    stretched->size = {PICTURE_WIDTH / 2.0F, PICTURE_HEIGHT};
    auto glow = add(scene, new Sprite, {100, 10});
    glow->size = {PICTURE_WIDTH, PICTURE_HEIGHT};
    glow->setBlendFunc({GL_SRC_ALPHA_SATURATE, GL_ONE});
    auto foam = add(scene, new FoamWaves);
    auto fire = add(scene, new ParticleSystem);
    auto grid = add(scene, new NodeGrid);
    auto pause = add(scene, new LayerGradient);
    pause->size = {180, 120};
    play(scene, [&] {
        pool->visible = slanted->visible = button->visible = stretched->visible = frame == 3;
        glow->visible = frame == 3;
        foam->visible = frame == 6;
        fire->count = frame == 9;
        grid->active = frame == 12;
        pause->visible = frame >= 28;
    });
}

// The scene is covered as by pushScene in frames 5 to 7. It is reset in 12, and updated twice in 20.
void covered(Scene *scene) {
    auto director = Director::getInstance();
    auto pool = add(scene, new pgeRippleSprite, {26, 20});
    pool->size = {PICTURE_WIDTH, PICTURE_HEIGHT};
    director->isCovering = true;
    play(scene, [&] {
        if (frame == 1 || frame == 14) pool->addRipple({40.5F, 27});
        if (frame == 5) director->replaceScene(new Scene);
        if (frame == 8) director->replaceScene(scene);
        if (frame == 12) pool->reset(), cocos_water::wasReset(pool);
        if (frame == 20) pool->update(0.1F);
    });
}

} // namespace

int main(int argc, char **argv) {
    const std::map<std::string, void (*)(Scene *)> scripts = {
        {"sprites", sprites}, {"pge", pge}, {"timing", timing}, {"scenes", scenes},
        {"undescribed", undescribed}, {"covered", covered}};
    if (argc != 2 || !scripts.count(argv[1]) || !open_context(300, 240, 0)) return 3;
    cocos_water::start(argv[1]);
    scripts.at(argv[1])(new Scene);
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
