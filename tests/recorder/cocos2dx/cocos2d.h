// A stand-in for cocos2d-x: the names that the adapter uses, and the engine's order within a frame.
// COCOS2D_VERSION takes away what 3.2 and 3.4beta0, whose number is that of 3.3, do not have.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "../painter.h"

#ifndef COCOS2D_VERSION
#define COCOS2D_VERSION 0x00031702
#endif
#define NS_CC_BEGIN namespace cocos2d {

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

// Lets a header define a static member.
template <typename T> struct Constants {
    static const T IDENTITY;
};
template <typename T> const T Constants<T>::IDENTITY = {}; // NOLINT(cert-err58-cpp): it cannot throw

struct BlendFunc {
    GLenum src, dst;
};

struct Mat4 : Constants<Mat4> {
    float m[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    void set(const Mat4 &other) { *this = other; }
    Mat4 operator*(const Mat4 &other) const {
        Mat4 product;
        for (int i = 0; i < 16; ++i) {
            product.m[i] = 0;
            for (int k = 0; k < 4; ++k) product.m[i] += m[4 * k + i % 4] * other.m[i / 4 * 4 + k];
        }
        return product;
    }
    static void createOrthographicOffCenter(float left, float right, float bottom, float top, float, float, Mat4 *to) {
        to->m[0] = 2 / (right - left);
        to->m[5] = 2 / (top - bottom);
        to->m[12] = (left + right) / (left - right);
        to->m[13] = (bottom + top) / (bottom - top);
    }
};
inline Vec2 PointApplyTransform(Vec2 at, const Mat4 &by) {
    return {by.m[0] * at.x + by.m[4] * at.y + by.m[12], by.m[1] * at.x + by.m[5] * at.y + by.m[13]};
}

inline void log(const char *, const char *text) { (void)fprintf(stderr, "engine log: %s\n", text); }

namespace GL {
inline void blendFunc(GLenum source, GLenum destination) {
    (source == GL_ONE && destination == GL_ZERO ? glDisable : glEnable)(GL_BLEND);
    glBlendFunc(source, destination);
}
inline void bindTexture2D(GLuint name) { glBindTexture(GL_TEXTURE_2D, name); }
enum { VERTEX_ATTRIB_FLAG_POS_COLOR_TEX };
inline void enableVertexAttribs(int) {
    for (GLuint attribute = 0; attribute < 3; ++attribute) glEnableVertexAttribArray(attribute);
}
} // namespace GL

enum class MATRIX_STACK_TYPE { MATRIX_STACK_MODELVIEW, MATRIX_STACK_PROJECTION };

// The director's stacks.
struct Matrices {
    static std::vector<Mat4> &stack(MATRIX_STACK_TYPE type) {
        static std::vector<Mat4> stacks[2] = {{Mat4()}, {Mat4()}};
        return stacks[static_cast<int>(type)];
    }
    static void pushMatrix(MATRIX_STACK_TYPE type) { stack(type).push_back(getMatrix(type)); }
    static void popMatrix(MATRIX_STACK_TYPE type) { stack(type).pop_back(); }
    static void loadMatrix(MATRIX_STACK_TYPE type, const Mat4 &matrix) { stack(type).back() = matrix; }
    static Mat4 getMatrix(MATRIX_STACK_TYPE type) { return stack(type).back(); }
    static void use(const Mat4 &transform) {
        glUseProgram(0);
        glDisableVertexAttribArray(0);
        glEnableClientState(GL_VERTEX_ARRAY);
        glLoadMatrixf((getMatrix(MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION) * transform).m);
    }
};

struct CustomCommand {
    std::function<void()> func;
    void init(float) {}
};

class Renderer {
public:
    std::vector<std::function<void()>> commands;

    void addCommand(CustomCommand *command) {
        commands.emplace_back([command] { command->func(); });
    }
    void initGLView() {}
    void clean() { commands.clear(); }
    void render() {
        _isRendering = true;
        for (const auto &command : commands) command();
        clean();
        _isRendering = false;
    }

protected:
    bool _isRendering = false;
};

template <typename T> struct Single {
    static T *getInstance() {
        static T *instance = new T;
        return instance;
    }
};

struct FileUtils : Single<FileUtils> {
    bool isAbsolutePath(const std::string &path) const { return path[0] == '/'; }
    std::string getWritablePath() const { return "./"; }
    std::string fullPathForFilename(const std::string &file) const { return "./" + file; }
};

struct Texture2D {
    GLuint name;

    GLuint getName() const { return name; }
    bool hasPremultipliedAlpha() const { return false; }
    int getPixelsWide() const { return PICTURE_WIDTH; }
    int getPixelsHigh() const { return PICTURE_HEIGHT; }
    Size getContentSizeInPixels() const { return {PICTURE_WIDTH, PICTURE_HEIGHT}; }
    Size getContentSize() const { return getContentSizeInPixels(); }
    void drawInRect(const Rect &rect) const {
        Matrices::use(Mat4());
        glColor4f(1, 1, 1, 1);
        draw_rect(name, 0, 0, rect.size.width, rect.size.height, 0);
    }
};

class TextureCache : public Single<TextureCache> {
public:
    Texture2D *addImage(const std::string &path) {
        if (!_textures.count(path)) _textures[path] = new Texture2D{load_texture(path.c_str())};
        return _textures[path];
    }
    Texture2D *getTextureForKey(const std::string &path) {
        const auto found = _textures.find(path.substr(2));
        return found == _textures.end() ? nullptr : found->second;
    }

protected:
    std::map<std::string, Texture2D *> _textures;
};

struct GLProgram : Single<GLProgram> {
    static constexpr int SHADER_NAME_POSITION_TEXTURE_COLOR_NO_MVP = 0, SHADER_NAME_POSITION_TEXTURE_COLOR = 1;
    enum { VERTEX_ATTRIB_POSITION, VERTEX_ATTRIB_COLOR, VERTEX_ATTRIB_TEX_COORD };
    GLuint name = 0;

    void use() {
        const char *source = "attribute vec4 place, tint, texel; void main() { gl_FrontColor = tint; gl_TexCoord[0] = texel;"
                             "gl_Position = gl_ModelViewMatrix * place; }";
        if (!name) {
            const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
            glShaderSource(shader, 1, &source, nullptr);
            glCompileShader(shader);
            glAttachShader(name = glCreateProgram(), shader);
            GLuint attribute = 0;
            for (const char *each : {"place", "tint", "texel"}) glBindAttribLocation(name, attribute++, each);
            glLinkProgram(name);
        }
        glEnable(GL_TEXTURE_2D);
    }
    void setUniformsForBuiltins(const Mat4 &transform) const {
        Matrices::use(transform);
        glUseProgram(name);
    }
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
    bool isTargetPaused(void *) const { return false; }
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

template <typename T> struct Made {
    static T *create() {
        auto node = new T;
        --T::alive(); // only the adapter calls this, and it keeps one of each
        return node;
    }
};

struct Camera;
class Scene;

class Node : public Made<Node> {
public:
    static constexpr uint32_t FLAGS_TRANSFORM_DIRTY = 1;
    static int &alive() {
        static int count = 0;
        return count;
    }

    Vec2 position, anchorInPoints;
    Size size = {0, 0};
    Color3B color = {255, 255, 255};
    GLubyte opacity = 255;
    BlendFunc blend = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
    float rotation = 0, scale = 1, skew = 0;
    int zOrder = 0;
    bool visible = true, isOnStage = false;
    GLProgram *program = nullptr;

    Node() { ++alive(); }
    virtual ~Node() {
        while (!_children.empty()) _children.back()->removeFromParent();
        --alive();
    }
    unsigned getReferenceCount() const { return _references; }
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
    virtual void draw(Renderer *, const Mat4 &, uint32_t) {}

    virtual void visit(Renderer *renderer, const Mat4 &parentTransform, uint32_t flags) {
        if (!visible) return;
        std::stable_sort(_children.begin(), _children.end(), [](Node *a, Node *b) { return a->zOrder < b->zOrder; });
        _modelViewTransform = parentTransform * getNodeToParentTransform();
        auto child = _children.begin();
        for (; child != _children.end() && (*child)->zOrder < 0; ++child) (*child)->visit(renderer, _modelViewTransform, flags);
        draw(renderer, _modelViewTransform, flags);
        for (; child != _children.end(); ++child) (*child)->visit(renderer, _modelViewTransform, flags);
    }

    // Queues `paint` under the node's transform and colour.
    void queue(Renderer *renderer, const Mat4 &transform, const std::function<void()> &paint) {
        renderer->commands.emplace_back([=] {
            Matrices::use(transform);
            glColor4ub(color.r, color.g, color.b, opacity);
            paint();
        });
    }

    Mat4 getNodeToParentTransform() const {
        const float c = scale * std::cos(rotation * 0.017453292F), s = scale * std::sin(rotation * 0.017453292F);
        Mat4 own;
        own.m[0] = own.m[5] = c;
        own.m[1] = -s;
        own.m[4] = s + std::tan(skew * 0.017453292F);
        const Vec2 corner = position - PointApplyTransform(anchorInPoints, own);
        own.m[12] = corner.x;
        own.m[13] = corner.y;
        return own;
    }
    Vec2 convertToWorldSpace(Vec2 point) const {
        point = PointApplyTransform(point, getNodeToParentTransform());
        return _parent ? _parent->convertToWorldSpace(point) : point;
    }

    Scene *getScene();
    float getGlobalZOrder() const { return 0; }
    const std::vector<Node *> &getChildren() const { return _children; }
    Node *getParent() const { return _parent; }
    bool isRunning() const { return _parent ? _parent->isRunning() : isOnStage; }
    bool isVisible() const { return visible; }
    Size getContentSize() const { return size; }
    Color3B getDisplayedColor() const { return color; }
    GLubyte getDisplayedOpacity() const { return opacity; }
    void setBlendFunc(const BlendFunc &own) { blend = own; }
    BlendFunc getBlendFunc() const { return blend; }
    void setGLProgram(GLProgram *own) { program = own; }
    GLProgram *getGLProgram() const { return program; }
    GLProgram *getGLProgramState() const { return program; }
    int getLocalZOrder() const { return zOrder; }
    float getScaleX() const { return scale; }
    float getScaleY() const { return scale; }
    float getRotationSkewX() const { return rotation; }

protected:
    Mat4 _modelViewTransform;

private:
    struct Ticker {
        Node *node;
        ~Ticker() { Scheduler::getInstance()->unscheduleUpdate(this); }
        void update(float dt) const {
            if (node->isRunning()) node->update(dt);
        }
    } _ticker{this};
    unsigned _references = 1;
    Node *_parent = nullptr;
    std::vector<Node *> _children;
};

struct Quad {
    struct Corner {
        Vec3 vertices;
    } tl, bl, tr;
};

struct Sprite : Node, Made<Sprite> {
    using Made<Sprite>::create;
    Texture2D *texture = TextureCache::getInstance()->addImage("tiles.ppm");
    Rect rect{0, 0, PICTURE_WIDTH, PICTURE_HEIGHT};
    Vec2 trim;
    float stretch = 1;
    bool flippedX = false;

    Sprite() {
        program = GLProgram::getInstance();
        _polyInfo.triangles.verts = &_quad.tl;
    }
    void draw(Renderer *renderer, const Mat4 &transform, uint32_t) override {
        queue(renderer, transform, [this] {
            GL::blendFunc(blend.src, blend.dst);
            glTranslatef(trim.x, trim.y, 0);
            glScalef(stretch, 1, 1);
            draw_rect(texture->name, rect.origin.x, rect.origin.y, rect.size.width, rect.size.height, flippedX);
        });
    }
    Quad getQuad() const {
        return {{}, {{trim.x, trim.y, 0}}, {{trim.x + stretch * rect.size.width, trim.y + rect.size.height, 0}}};
    }
    Node *getBatchNode() const { return nullptr; }
    Texture2D *getTexture() const { return texture; }
    Rect getTextureRect() const { return rect; }
    Vec2 getOffsetPosition() const { return trim; }
    bool isTextureRectRotated() const { return false; }
    bool isOpacityModifyRGB() const { return false; }
    bool isFlippedX() const { return flippedX; }
    bool isFlippedY() const { return false; }

protected:
    Quad _quad = {};
    struct {
        struct {
            Quad::Corner *verts;
        } triangles;
    } _polyInfo = {};
};

// Fills its content size with its colour. It has no shader, so only its `draw` gives it away.
struct Block : Node {
    void draw(Renderer *renderer, const Mat4 &transform, uint32_t) override {
        queue(renderer, transform, [this] {
            GL::blendFunc(blend.src, blend.dst);
            draw_rect(0, 0, 0, size.width, size.height, 0);
        });
    }
};
struct LayerColor : Block, Made<LayerColor> {
    using Made<LayerColor>::create;
};
struct ParticleSystem : Block {
    unsigned count = 0;
    unsigned getParticleCount() const { return count; }
};
struct NodeGrid : Node {
    bool active = false;
    NodeGrid *getGrid() { return this; }
    bool isActive() const { return active; }
};
#if COCOS2D_VERSION >= 0x00030300
struct Camera : Node {
    Mat4 getViewProjectionMatrix() const { return {}; }
};
#endif
struct ClippingNode : Node {};
struct LayerGradient : LayerColor {};
struct LabelProtocol {
    virtual ~LabelProtocol() = default;
};
struct Label : Block, LabelProtocol {};
struct SpriteBatchNode : Node {};

class Scene : public Node {
#if COCOS2D_VERSION > 0x00030300
public:
    Camera *getDefaultCamera() const { return _defaultCamera; }
#endif
#if COCOS2D_VERSION >= 0x00030300
protected:
    Camera *_defaultCamera = nullptr;
#endif
};

inline Scene *Node::getScene() { return _parent ? _parent->getScene() : dynamic_cast<Scene *>(this); }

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
    Rect getViewPortRect() const { return {-15, 0, 180, 120}; } // as under NO_BORDER
    float getScaleX() const { return 1; }
    float getScaleY() const { return 1; }
    float getFrameZoomFactor() const { return 1; }
    int getRetinaFactor() const { return 2; }
};

class Director : public Single<Director>, public Matrices {
public:
    enum class Projection { _2D }; // NOLINT(bugprone-reserved-identifier,cert-dcl*): the engine's name
    static constexpr int EVENT_AFTER_DRAW = 0;
    bool isPaused = false, isCovering = false;

    void runWithScene(Scene *scene) { replaceScene(scene); }
    void replaceScene(Scene *scene) { _next = scene; }
    void showStats(Label *label) { _FPSLabel = label; }

    // A new scene comes in between the updates and the draw. The app frees the old one.
    void drawScene(float dt) {
        if (!isPaused) getScheduler()->tick(dt);
        if (_next) {
            if (_running && isCovering) _running->isOnStage = false;
            _running = _next;
            _running->isOnStage = true;
            _next = nullptr;
        }
        Mat4::createOrthographicOffCenter(0, 180, 0, 120, -1, 1, &stack(MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION).back());
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_BLEND);
        glViewport(-30, 0, 360, 240);
        _running->visit(getRenderer(), Mat4(), 0);
        getRenderer()->render();
        glViewport(0, 0, 300, 240); // as the camera of later versions leaves it
        if (_FPSLabel) _FPSLabel->visit(getRenderer(), Mat4(), 0);
        getRenderer()->render();
        if (dynamic_cast<TransitionScene *>(_running)) return; // it turns the events off
        for (const auto &listener : getEventDispatcher()->afterDraw) listener(nullptr);
    }

    Renderer *getRenderer() const { return Single<Renderer>::getInstance(); }
    float getZEye() const { return 104; }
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

#if COCOS2D_VERSION >= 0x00030300
#include "ui/CCProtectedNode.h"
#endif
