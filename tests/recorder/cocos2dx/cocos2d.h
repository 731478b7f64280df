// A stand-in for cocos2d-x: the names that the adapter uses, and the engine's order within a frame.
#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <iterator>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "../painter.h"

namespace cocos2d {

struct Vec2 {
    float x, y;
    Vec2(float across = 0, float up = 0) : x(across), y(up) {}
    Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
};
struct Vec3 {
    float x, y, z;
};
struct Size {
    float width, height;
};
struct Rect {
    Vec2 origin;
    Size size;
    Rect(float x, float y, float width, float height) : origin(x, y), size{width, height} {}
};
struct Color3B {
    GLubyte r, g, b;
};
struct BlendFunc {
    GLenum src, dst;
};

using Mat4 = std::function<Vec2(Vec2)>;
inline Vec2 PointApplyTransform(Vec2 point, const Mat4 &transform) { return transform(point); }

template <typename T> struct Single {
    static T *getInstance() {
        static T *instance = new T;
        return instance;
    }
};

struct Data {
    std::string bytes;
    const char *getBytes() const { return bytes.data(); }
    size_t getSize() const { return bytes.size(); }
};

struct FileUtils : Single<FileUtils> {
    bool isAbsolutePath(const std::string &path) const { return path[0] == '/'; }
    std::string getWritablePath() const { return "./"; }
    std::string fullPathForFilename(const std::string &file) const { return "./" + file; }
    Data getDataFromFile(const std::string &path) const {
        std::ifstream file(path, std::ios::binary);
        return {{std::istreambuf_iterator<char>(file), {}}};
    }
};

struct Texture2D {
    GLuint name;
};

class TextureCache : public Single<TextureCache> {
public:
    Texture2D *addImage(const std::string &path) {
        if (!_textures.count(path)) _textures[path] = new Texture2D{load_texture(path.c_str())};
        return _textures[path];
    }

protected:
    std::map<std::string, Texture2D *> _textures;
};

struct GLProgram : Single<GLProgram> {
    static constexpr int SHADER_NAME_POSITION_TEXTURE_COLOR_NO_MVP = 0;
};
struct GLProgramCache : Single<GLProgramCache> {
    GLProgram *getGLProgram(int) const { return GLProgram::getInstance(); }
};

class Scheduler : public Single<Scheduler> {
public:
    static constexpr int PRIORITY_NON_SYSTEM_MIN = -1;
    float timeScale = 1;
    std::function<void()> timers;

    template <typename T> void scheduleUpdate(T *target, int priority, bool) {
        _updates.emplace(priority < 0 ? _updates.begin() : _updates.end(), target,
                         [target](float dt) { target->update(dt); });
    }
    void unscheduleUpdate(void *target) {
        _updates.remove_if([target](const Update &update) { return update.first == target; });
    }
    // As in the engine, what the very last update schedules waits for the next frame.
    void tick(float dt) {
        for (auto next = _updates.begin(); next != _updates.end();) (next++)->second(dt * timeScale);
        if (timers) timers();
    }

private:
    using Update = std::pair<void *, std::function<void(float)>>;
    std::list<Update> _updates;
};

class Node {
public:
    static int &alive() {
        static int count = 0;
        return count;
    }

    Vec2 position, anchorInPoints;
    Size size = {0, 0};
    Color3B color = {255, 255, 255};
    GLubyte opacity = 255;
    float rotation = 0, scale = 1, skew = 0;
    int zOrder = 0;
    bool visible = true, isOnStage = false;
    GLProgram *program = nullptr;

    Node() { ++alive(); }
    virtual ~Node() {
        while (!_children.empty()) _children.back()->removeFromParent();
        --alive();
    }
    void retain() { ++_references; }
    void release() {
        if (--_references == 0) delete this;
    }

    void addChild(Node *child) {
        child->retain();
        child->_parent = this;
        _children.push_back(child);
    }
    void moveTo(Node *parent) {
        auto &siblings = _parent->_children;
        siblings.erase(std::find(siblings.begin(), siblings.end(), this));
        _parent = parent;
        if (parent) parent->_children.push_back(this);
    }
    void removeFromParent() {
        moveTo(nullptr);
        release();
    }

    void scheduleUpdate() { Scheduler::getInstance()->scheduleUpdate(&_ticker, 0, false); }
    virtual void update(float) {}
    virtual void draw() {}

    void visit() {
        if (!visible) return;
        std::stable_sort(_children.begin(), _children.end(), [](Node *a, Node *b) { return a->zOrder < b->zOrder; });
        glPushMatrix();
        place(position.x, position.y, rotation, scale, anchorInPoints.x, anchorInPoints.y);
        auto child = _children.begin();
        for (; child != _children.end() && (*child)->zOrder < 0; ++child) (*child)->visit();
        glColor4ub(color.r, color.g, color.b, opacity);
        draw();
        for (; child != _children.end(); ++child) (*child)->visit();
        glPopMatrix();
    }

    Mat4 getNodeToParentTransform() const {
        return [this](Vec2 point) {
            const Vec2 arm = point - anchorInPoints;
            const float c = scale * std::cos(rotation * 0.017453292F), s = scale * std::sin(rotation * 0.017453292F);
            return Vec2(position.x + c * arm.x + s * arm.y, position.y - s * arm.x + c * arm.y);
        };
    }
    Vec2 convertToWorldSpace(Vec2 point) const {
        point = getNodeToParentTransform()(point);
        return _parent ? _parent->convertToWorldSpace(point) : point;
    }

    const std::vector<Node *> &getChildren() const { return _children; }
    Node *getParent() const { return _parent; }
    bool isRunning() const { return _parent ? _parent->isRunning() : isOnStage; }
    bool isVisible() const { return visible; }
    Size getContentSize() const { return size; }
    Color3B getDisplayedColor() const { return color; }
    GLubyte getDisplayedOpacity() const { return opacity; }
    BlendFunc getBlendFunc() const { return {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}; }
    GLProgram *getGLProgram() const { return program; }
    GLProgram *getGLProgramState() const { return program; }
    int getLocalZOrder() const { return zOrder; }
    float getScaleX() const { return scale; }
    float getScaleY() const { return scale; }
    float getRotationSkewX() const { return rotation; }
    float getRotationSkewY() const { return rotation; }
    Vec3 getRotation3D() const { return {0, 0, rotation}; }
    float getSkewX() const { return skew; }
    float getSkewY() const { return 0; }
    float getPositionZ() const { return 0; }

private:
    struct Ticker {
        Node *node;
        ~Ticker() { Scheduler::getInstance()->unscheduleUpdate(this); }
        void update(float dt) const {
            if (node->isRunning()) node->update(dt);
        }
    } _ticker{this};
    int _references = 1;
    Node *_parent = nullptr;
    std::vector<Node *> _children;
};

struct Sprite : Node {
    Texture2D *texture = TextureCache::getInstance()->addImage("tiles.ppm");
    Rect rect{0, 0, PICTURE_WIDTH, PICTURE_HEIGHT};
    Vec2 trim;
    bool flippedX = false;

    Sprite() { program = GLProgram::getInstance(); }
    void draw() override {
        glPushMatrix();
        glTranslatef(trim.x, trim.y, 0);
        draw_rect(texture->name, rect.origin.x, rect.origin.y, rect.size.width, rect.size.height, flippedX);
        glPopMatrix();
    }
    Texture2D *getTexture() const { return texture; }
    Rect getTextureRect() const { return rect; }
    Vec2 getOffsetPosition() const { return trim; }
    bool isTextureRectRotated() const { return false; }
    bool isFlippedX() const { return flippedX; }
    bool isFlippedY() const { return false; }
};

// Fills its content size with its colour.
struct Block : Node {
    Block() { program = GLProgram::getInstance(); }
    void draw() override { draw_rect(0, 0, 0, size.width, size.height, 0); }
};
struct LayerColor : Block {};
struct LayerGradient : LayerColor {};
struct LabelProtocol {
    virtual ~LabelProtocol() = default;
};
struct Label : Block, LabelProtocol {};
struct SpriteBatchNode : Node {};
struct Scene : Node {};

class TransitionScene : public Scene {
public:
    TransitionScene(Scene *from, Scene *to) : _outScene(from), _inScene(to) {}

protected:
    Scene *_outScene, *_inScene;
};

struct EventCustom;
struct EventDispatcher : Single<EventDispatcher> {
    std::vector<std::function<void(EventCustom *)>> afterDraw;
    void addCustomEventListener(int, const std::function<void(EventCustom *)> &listener) {
        afterDraw.push_back(listener);
    }
};

struct GLView : Single<GLView> {
    Size getFrameSize() const { return {150, 120}; }
    float getFrameZoomFactor() const { return 1; }
    int getRetinaFactor() const { return 2; }
};

class Director : public Single<Director> {
public:
    enum class Projection { _2D }; // NOLINT(bugprone-reserved-identifier,cert-dcl*): the engine's name
    static constexpr int EVENT_AFTER_DRAW = 0;
    bool isPaused = false;

    void runWithScene(Scene *scene) { replaceScene(scene); }
    void replaceScene(Scene *scene) { _next = scene; }
    void showStats(Label *label) { _FPSLabel = label; }

    // A new scene comes in between the updates and the draw. The app frees the old one.
    void drawScene(float dt) {
        if (!isPaused) getScheduler()->tick(dt);
        if (_next) {
            _running = _next;
            _running->isOnStage = true;
            _next = nullptr;
        }
        begin_picture(getWinSize().width, getWinSize().height);
        _running->visit();
        if (_FPSLabel) _FPSLabel->visit();
        if (dynamic_cast<TransitionScene *>(_running)) return; // it turns the events off
        for (const auto &listener : getEventDispatcher()->afterDraw) listener(nullptr);
    }

    Scene *getRunningScene() const { return _running; }
    Node *getNotificationNode() const { return nullptr; }
    Scheduler *getScheduler() const { return Scheduler::getInstance(); }
    TextureCache *getTextureCache() const { return TextureCache::getInstance(); }
    EventDispatcher *getEventDispatcher() const { return EventDispatcher::getInstance(); }
    GLView *getOpenGLView() const { return GLView::getInstance(); }
    Size getWinSize() const { return {180, 120}; }
    float getContentScaleFactor() const { return 1; }
    Projection getProjection() const { return Projection::_2D; }
    bool isDisplayStats() const { return _FPSLabel; }

protected:
    // NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the engine's name
    Label *_FPSLabel = nullptr, *_drawnBatchesLabel = nullptr, *_drawnVerticesLabel = nullptr;

private:
    Scene *_running = nullptr, *_next = nullptr;
};

} // namespace cocos2d
