// Records the whole scene of a cocos2d-x 3.x demo as a capture that `cocos-water compare` can check.
// C++11. For a real app, or a class of your own, use cocos_water_alone_cocos2dx.h.
//
//     cocos_water::start();                                   once, before the first scene is made
//
// The recorder finds sprites and water by itself, but it cannot see these calls, so report them:
//
//     cocos_water::physicsCreated(pool, "pool.png", config);  after PhysicsRippleSprite::create
//     cocos_water::physicsRippled(pool, at, strength);        after PhysicsRippleSprite::addRipple
//     cocos_water::wasReset(pool);                            after reset, on that class or pgeRippleSprite
//
// In each frame it walks the scene, and drafts each node: it writes down the node's present settings. The
// follower, in cocos_water_follower.h, compares each draft with the last one and logs what has changed.
#ifndef COCOS_WATER_COCOS2DX_H
#define COCOS_WATER_COCOS2DX_H

#include "cocos_water_alone_cocos2dx.h"

#if defined(CW_HAS_COCOS2DX_) && COCOS2D_VERSION < 0x00030000
#error "the whole scene is checked on cocos2d-x 3.2 to 3.4 and 3.17; on 2.2, use cocos_water_alone_cocos2dx.h"
#elif defined(CW_HAS_COCOS2DX_)

#include <array>

#include "cocos_water_cocos2dx_classes.h"

namespace cocos_water {
namespace detail {

// These read protected members, as the `Open` structs in cocos_water_cocos2dx_nodes.h do.
struct OpenDirector : cc::Director {
    static std::vector<cc::Node *> statsLabels() {
        auto director = getInstance();
        return {director->*&OpenDirector::_FPSLabel, director->*&OpenDirector::_drawnBatchesLabel,
                director->*&OpenDirector::_drawnVerticesLabel};
    }
};

struct OpenTransition : cc::TransitionScene {
    static std::vector<cc::Node *> scenes(cc::TransitionScene *transition) {
        return {transition->*&OpenTransition::_outScene, transition->*&OpenTransition::_inScene};
    }
};

// The running scene, or the two that a transition holds.
inline std::vector<cc::Node *> runningScenes() {
    cc::Scene *scene = cc::Director::getInstance()->getRunningScene();
    if (auto transition = dynamic_cast<cc::TransitionScene *>(scene)) return OpenTransition::scenes(transition);
    if (!scene) return {};
    return {scene};
}

inline bool isUpdated(cc::Node *node) {
    return node->isRunning() && !cc::Director::getInstance()->getScheduler()->isTargetPaused(node);
}

// How many pixels there are in one unit of the window's size.
inline float zoom() {
#if COCOS2D_VERSION >= 0x00030300 || CC_TARGET_PLATFORM == CC_PLATFORM_LINUX || \
    CC_TARGET_PLATFORM == CC_PLATFORM_MAC || CC_TARGET_PLATFORM == CC_PLATFORM_WIN32
    auto view = cc::Director::getInstance()->getOpenGLView();
    return view->getFrameZoomFactor() * static_cast<float>(view->getRetinaFactor());
#else
    return 1;
#endif
}

inline GLint pixels(float units) { return static_cast<GLint>(units * zoom()); }

// The viewport in which the scene is drawn. It is computed, because later engine versions have restored the
// window's own viewport by the end of a draw.
inline std::array<GLint, 4> sceneViewport() {
    auto view = cc::Director::getInstance()->getOpenGLView();
    const cc::Size size = cc::Director::getInstance()->getWinSize();
    const cc::Vec2 origin = view->getViewPortRect().origin;
    return {{pixels(origin.x), pixels(origin.y), pixels(size.width * view->getScaleX()),
             pixels(size.height * view->getScaleY())}};
}

// An empty child of a PhysicsRippleSprite, which holds its settings. It is scheduled straight after
// its parent, so its update tells whether a call came before the parent's or after.
struct PhysicsWitness : cc::Node {
    std::string path;
    float quadCount[2] = {0, 0};
    float touchRadius = 0;
    float updateInterval = 0;

    static PhysicsWitness *of(cc::Node *node) {
        for (auto child : node->getChildren()) {
            if (auto witness = dynamic_cast<PhysicsWitness *>(child)) return witness;
        }
        return nullptr;
    }

    void update(float) override;
};

class Adapter {
public:
    cw_follower follower = {};

    // Never destroyed, as the engine may be gone by the time the program exits.
    static Adapter &instance() {
        static Adapter *adapter = new Adapter;
        return *adapter;
    }

    void start(const std::string &folder, unsigned long keepEvery, Classes classes) {
        if (_isOn || follower.recorder) return;
        _isOn = true;
        _classes = classes;
        _folder = folder;
        _keepEvery = keepEvery;
        follower.retain = [](void *node) { static_cast<cc::Node *>(node)->retain(); };
        follower.release = [](void *node) { static_cast<cc::Node *>(node)->release(); };
        follower.is_shared = [](void *node) -> int { return static_cast<cc::Node *>(node)->getReferenceCount() > 1; };
        cc::Director::getInstance()->getEventDispatcher()->addCustomEventListener(
            cc::Director::EVENT_AFTER_DRAW, [this](cc::EventCustom *) { afterDraw(); });
    }

    bool isOn() const { return _isOn; }

    // Scheduled after the nodes' updates. A ring (a RippleEffectSprite) that is in the scene now has had its
    // update for this frame. One that a timer or a new scene adds later is drawn without an update.
    void update(float dt) {
        _dt = dt;
        _hasTicked = true;
        for (auto scene : runningScenes()) noteRingUpdates(scene);
    }

    void noteCall(cc::Node *node, const char *call) { cw_follow_call(&follower, cw_entry(&follower, node), call); }

private:
    // What a node hands down to its children.
    struct Parent {
        cw_followed *entry;
        cc::Vec2 trim; // a trimmed sprite is logged by the corner of its picture, not its own
        bool isShown;
    };

    // Ends a frame that afterDraw missed, without its picture. A transition turns off the engine's events,
    // including EVENT_AFTER_DRAW. This is scheduled before the nodes' updates.
    struct Latecomer {
        void update(float) { instance().endFrame(false); }
    } _latecomer;

    Classes _classes = {};
    std::string _folder;
    unsigned long _keepEvery = 1;
    float _dt = 0;
    bool _isOn = false;
    bool _hasTicked = false;

    void noteRingUpdates(cc::Node *node) {
        if (_classes.isRing(node) && isUpdated(node)) cw_follow_update(cw_entry(&follower, node));
        for (auto child : node->getChildren()) noteRingUpdates(child);
    }

    void afterDraw() {
        endFrame(true);
        auto scheduler = cc::Director::getInstance()->getScheduler();
        scheduler->unscheduleUpdate(&_latecomer);
        scheduler->unscheduleUpdate(this);
        if (!_isOn) return;
        scheduler->scheduleUpdate(&_latecomer, cc::Scheduler::PRIORITY_NON_SYSTEM_MIN, false);
        scheduler->scheduleUpdate(this, 0, false);
    }

    void endFrame(bool hasPicture) {
        // A draw with no update before it, such as the first or a paused one, is not recorded as a frame.
        if (!_isOn || !_hasTicked) return;
        _hasTicked = false;
        auto director = cc::Director::getInstance();
        if (!follower.recorder) open();
        _isOn = cw_is_following(&follower);
        if (!_isOn) return;

        const auto scenes = runningScenes();
        const bool isShown = hasPicture && scenes.size() == 1;
        if (scenes.size() > 1) leaveOut(director->getRunningScene(), "is a transition", false);
        follower.spoils_picture = !isShown;
        for (auto scene : scenes) visit(scene, {nullptr, cc::Vec2(), isShown});

        // The notification node and the statistics labels are drawn under the current viewport.
        std::array<GLint, 4> last = {{}};
        const std::array<GLint, 4> own = sceneViewport();
        glGetIntegerv(GL_VIEWPORT, last.data());
        auto notifications = director->getNotificationNode();
        if (notifications && isShown) leaveOutTree(notifications, "is outside the scene", last);
        for (auto label : OpenDirector::statsLabels()) {
            if (label && director->isDisplayStats()) ignore(label, last);
        }
        glViewport(own[0], own[1], own[2], own[3]);
        cw_follow_end_frame(&follower, _dt);
        glViewport(last[0], last[1], last[2], last[3]);
    }

    void open() {
        auto director = cc::Director::getInstance();
        const cc::Size size = director->getWinSize();
        const cc::Size window = director->getOpenGLView()->getFrameSize();
        const bool is2d = director->getProjection() == cc::Director::Projection::_2D;
        cw_follow_open(&follower, _folder.c_str(), size.width, size.height, director->getContentScaleFactor(), is2d);
        if (!is2d) cw_number(follower.recorder, "z_eye", director->getZEye());
        cw_window(follower.recorder, pixels(window.width), pixels(window.height));
        cw_keep_every(follower.recorder, _keepEvery);
    }

    void visit(cc::Node *node, const Parent &parent) {
        const bool isShown = parent.isShown && node->isVisible();
        if (isUsualCamera(node)) return;
        if (const char *why = whyNotItsTree(node)) {
            if (isShown) leaveOutTree(node, why, sceneViewport());
            return;
        }
        if (!draws(node) && node->getChildren().empty()) return;

        cw_followed *entry = cw_entry(&follower, node);
        cw_check_parent(entry, parent.entry);
        if ((_classes.isRing(node) || PhysicsWitness::of(node)) && entry->updates == 0) {
            // The port updates a node before drawing it, so a new node is only declared at its first update.
            const bool isDeclared = entry->is_water != 0;
            if (!isDeclared) {
                if (isShown) follower.spoils_picture = 1;
                return;
            }
            entry->is_lost = 1;
        }

        cc::Vec2 trim;
        const char *type = "Node";
        const char *why = draftContent(node, entry, type, trim);
        if (why && isShown) leaveOutNode(node, why, sceneViewport());

        const cc::Vec2 corner = cc::PointApplyTransform(trim, node->getNodeToParentTransform()) - parent.trim;
        cw_draft_placement(&follower, corner.x, corner.y, node->getScaleX(), node->getScaleY(),
                           node->getRotationSkewX(), node->isVisible());
        const bool isBehindParent = node->getLocalZOrder() < 0;
        cw_follow(&follower, entry, why ? "Node" : type, parent.entry, isBehindParent);
        for (auto child : node->getChildren()) visit(child, {entry, trim, isShown});
    }

    // Drafts what the node draws and sets its `type`, or returns why that cannot be done.
    const char *draftContent(cc::Node *node, cw_followed *entry, const char *&type, cc::Vec2 &trim) {
        if (!draws(node)) return nullptr;
        if (node->getGlobalZOrder() != 0) return "has a global z-order";
        if (_classes.isPge(node)) {
            type = "PgeRippleSprite";
            return _classes.draftPge(follower, entry, node, _dt);
        }
        const bool isRing = _classes.isRing(node);
        auto witness = PhysicsWitness::of(node);
        if ((isRing || witness) && entry->is_lost) return OUT_OF_STEP;
        if (witness) {
            type = "PhysicsRippleSprite";
            return draftPhysics(*witness);
        }
        type = isRing ? "RippleEffectSprite" : "Sprite";
        if (auto sprite = asSprite(node)) return draftSprite(follower, sprite, isRing, trim);
        if (auto layer = asColorLayer(node)) return draftColorLayer(follower, layer);
        return "draws in a way of its own";
    }

    const char *draftPhysics(const PhysicsWitness &witness) {
        if (const char *why = draftImage(follower, OpenTextureCache::at(witness.path))) return why;
        cw_numbers(&follower.draft, "quad_count", witness.quadCount, 2);
        cw_number(&follower.draft, "touch_radius", witness.touchRadius);
        cw_number(&follower.draft, "update_interval", witness.updateInterval);
        return nullptr;
    }

    void ignore(cc::Node *node, const std::array<GLint, 4> &viewport) {
        const cc::Size size = node->getContentSize();
        const cc::Size stage = cc::Director::getInstance()->getWinSize();
        const std::array<GLint, 4> own = sceneViewport();
        const cc::Vec2 ownCorners[4] = {{0, 0}, {size.width, 0}, {0, size.height}, {size.width, size.height}};

        // The node was drawn under `viewport`, and a rectangle to ignore is in points under the scene's own.
        const float shiftX = static_cast<float>(viewport[0] - own[0]) * stage.width;
        const float shiftY = static_cast<float>(viewport[1] - own[1]) * stage.height;
        float corners[8];
        for (size_t i = 0; i < 4; ++i) {
            const cc::Vec2 at = node->convertToWorldSpace(ownCorners[i]);
            corners[2 * i] = (at.x * static_cast<float>(viewport[2]) + shiftX) / static_cast<float>(own[2]);
            corners[2 * i + 1] = (at.y * static_cast<float>(viewport[3]) + shiftY) / static_cast<float>(own[3]);
        }

        // A label's shadow lies outside its size.
        cw_follow_ignore(&follower, corners, dynamic_cast<cc::LabelProtocol *>(node) ? 2 : 0);
    }

    void leaveOut(cc::Node *node, const char *why, bool hasSize) {
        const std::string name = nameOf(node);
        const bool isRecognised = _classes.isPge(node) || _classes.isRing(node) || PhysicsWitness::of(node);
        // Only the class's name can suggest that it is water which the recorder was not told about.
        const bool mayBeOurs = !isRecognised && name.find("Ripple") != std::string::npos;
        const char *remedy = " (if it is the article's class: include its header before ours, and for "
                             "PhysicsRippleSprite call physicsCreated and physicsRippled)";
        cw_follow_leave_out(&follower, name.c_str(), (why + std::string(mayBeOurs ? remedy : "")).c_str(), hasSize);
    }

    void leaveOutNode(cc::Node *node, const char *why, const std::array<GLint, 4> &viewport) {
        leaveOut(node, why, staysInItsSize(node));
        ignore(node, viewport);
    }

    void leaveOutTree(cc::Node *root, const char *why, const std::array<GLint, 4> &viewport, cc::Node *node = nullptr) {
        if (!node) node = root;
        if (!node->isVisible()) return;
        if (draws(node) || reachesEverywhere(node)) {
            leaveOut(root, why, staysInItsSize(node));
            ignore(node, viewport);
        }
        for (auto child : allChildren(node)) leaveOutTree(root, why, viewport, child);
    }
};

inline void PhysicsWitness::update(float) {
    Adapter &adapter = Adapter::instance();
    if (adapter.isOn() && isUpdated(getParent())) cw_follow_update(cw_entry(&adapter.follower, getParent()));
}

} // namespace detail

// Records from the next frame on, and keeps every nth picture. A relative folder is in the engine's
// writable path. Calls after the first do nothing. It recognises the classes whose headers the calling
// source file included before this one.
static inline void start(const std::string &folder = "capture", unsigned long keepEvery = 1) {
    auto files = cocos2d::FileUtils::getInstance();
    (void)cw_mkdir_(files->getWritablePath().c_str()); // the engine does not always make it
    detail::Adapter::instance().start(files->isAbsolutePath(folder) ? folder : files->getWritablePath() + folder,
                                      keepEvery, detail::classesInThisFile());
}

// Call it straight after PhysicsRippleSprite::create, with the same file and config.
template <typename Config> void physicsCreated(cocos2d::Node *node, const std::string &file, const Config &config) {
    if (!node) return;
    auto witness = new detail::PhysicsWitness;
    witness->path = cocos2d::FileUtils::getInstance()->fullPathForFilename(file);
    witness->quadCount[0] = static_cast<float>(config.quadCountX);
    witness->quadCount[1] = static_cast<float>(config.quadCountY);
    witness->touchRadius = static_cast<float>(config.touchRadius);
    witness->updateInterval = config.updateInterval;
    witness->scheduleUpdate();
    node->addChild(witness);
    witness->release();
}

// Call it beside PhysicsRippleSprite::addRipple. It accepts a null node.
inline void physicsRippled(cocos2d::Node *node, const cocos2d::Vec2 &at, float strength) {
    auto &adapter = detail::Adapter::instance();
    if (!node || !adapter.isOn()) return;
    cw_pair(&adapter.follower.draft, "at", at.x, at.y);
    cw_number(&adapter.follower.draft, "strength", strength);
    adapter.noteCall(node, "add_ripple");
}

// Call it beside the reset of either mesh node. It accepts a null node.
inline void wasReset(cocos2d::Node *node) {
    auto &adapter = detail::Adapter::instance();
    if (node && adapter.isOn()) adapter.noteCall(node, "reset");
}

} // namespace cocos_water

#endif
#endif
