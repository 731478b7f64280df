// For cocos_water_cocos2dx.h: the article's pgeRippleSprite and RippleEffectSprite, where the app has
// them. Other classes go by the same names, so the members tell them apart.
#ifndef COCOS_WATER_COCOS2DX_CLASSES_H
#define COCOS_WATER_COCOS2DX_CLASSES_H

#include "cocos_water_cocos2dx_nodes.h"

#ifdef __has_include
#if __has_include("pgeRippleSprite.h")
#include "pgeRippleSprite.h"
#endif
#if __has_include("RippleEffectSprite.h")
#include "RippleEffectSprite.h"
#endif
#endif

// Each alias names the app's class if it has been declared, or else declares one that is never defined.
using cw_pge_class_ = class pgeRippleSprite;
using cw_ring_class_ = class RippleEffectSprite;

namespace cocos_water {
namespace detail {

constexpr const char *OUT_OF_STEP = "has been paused, covered by pushScene, given a new parent or updated twice in a frame";

struct Classes {
    bool (*isRing)(cc::Node *);
    bool (*isPge)(cc::Node *);
    const char *(*draftPge)(cw_follower &, cw_followed *, cc::Node *, float dt);
};

// Whether one update of `dt` takes a ripple from the age `old` to `age`. A ripple can advance twice in an
// update that adds its reflection.
inline bool leadsTo(float old, float age, float dt, bool hasReflections) {
    return age == old + dt || (hasReflections && age == old + dt + dt);
}

// Whether a ripple of this age is new, or is one of the last frame's after one update.
inline bool hasLikelyAge(const cw_followed *entry, float age, float dt) {
    const bool hasReflections = entry->has_reflections != 0;
    if (age == 0 || leadsTo(0, age, dt, hasReflections)) return true;

    const auto *before = static_cast<const float *>(static_cast<void *>(entry->before.bytes));
    // A node with no name has not been recorded yet, and so has no earlier ripples.
    const size_t count = entry->name[0] ? entry->before.length / sizeof(float) : 0;
    for (size_t i = 0; i < count; ++i) {
        if (leadsTo(before[i], age, dt, hasReflections)) return true;
    }
    return false;
}

// Whether each ripple is as old as one update of `dt` would make it. It saves the ages for the next frame.
template <typename Pge> bool isInStep(Pge *mesh, cw_follower &follower, cw_followed *entry, float dt) {
    bool areRight = true;
    std::vector<float> ages;
    for (const auto *ripple : mesh->getRippleList()) {
        if (!ripple->parent) continue;
        ages.push_back(ripple->runtime);
        if (!hasLikelyAge(entry, ripple->runtime, dt)) areRight = false;
    }

    entry->before.length = 0;
    cw_put_(&follower.draft, &entry->before, ages.data(), ages.size() * sizeof(float));
    return areRight;
}

template <typename Type> const char *nameOfRippleType(Type type) {
    if (type == Type::Rubber) return "rubber";
    if (type == Type::Gel) return "gel";
    return "water";
}

// Infers the calls from the public list of ripples, so that the app need not log them. A ripple's age
// shows which update first moved it.
template <typename Pge> void noteCalls(Pge *mesh, cw_follower &follower, cw_followed *entry) {
    if (mesh->getInverse() != (entry->is_inverse != 0)) {
        entry->is_inverse = mesh->getInverse();
        cw_flag(&follower.draft, "inverse", entry->is_inverse);
        cw_follow_call(&follower, entry, "set_inverse");
    }
    for (const auto *ripple : mesh->getRippleList()) {
        // The radius lags the age by one update, so a ripple with an age but no radius is new.
        if (!ripple->parent || ripple->runtime == 0 || ripple->currentRadius != 0) continue;
        cw_format_(&follower.draft, &follower.draft.tables,
                   "; at = [%f, %f]; ripple_type = \"%s\"; strength = %f; radius = %f; cycle = %f; lifespan = %f",
                   ripple->center.x, ripple->center.y, nameOfRippleType(ripple->rippleType),
                   ripple->strength, ripple->radius, ripple->rippleCycle, ripple->lifespan);
        cw_follow_call(&follower, entry, "add_ripple");
    }
    cw_follow_update(entry);
}

template <typename Pge> const char *draftPge(cw_follower &follower, cw_followed *entry, cc::Node *node, float dt) {
    auto mesh = static_cast<Pge *>(node);
    const auto &ripples = mesh->getRippleList();
    for (const auto *ripple : ripples) {
        if (!ripple->parent) entry->has_reflections = 1;
    }

    if (!isInStep(mesh, follower, entry, dt)) entry->is_lost = 1;
    if (entry->is_lost) entry->is_inverse = 0;
    // Calm water has no state, so the port is in step with it again.
    if (ripples.empty()) entry->is_lost = 0;
    if (entry->is_lost) return OUT_OF_STEP;

    // A setInverse shows a frame later if it came after the update. And until a first ripple has had
    // an update, the listing draws from a buffer that is not filled.
    const bool isUnsure =
        mesh->getInverse() != (entry->is_inverse != 0) || (!ripples.empty() && ripples.front()->runtime == 0);
    if (isUnsure) follower.spoils_picture = 1;
    noteCalls(mesh, follower, entry);
    if (const char *why = draftImage(follower, mesh->getTexture())) return why;

    const cc::Vec2 *drawn = ripples.empty() ? mesh->getTextureCoordinate() : mesh->getRippleCoordinate();
    if (!isUnsure) cw_follow_array(entry, "tex_coords", &drawn->x, 2 * static_cast<size_t>(mesh->getBuffSize()));
    cw_pair(&follower.draft, "quad_count", static_cast<float>(mesh->getQuadCountX()),
            static_cast<float>(mesh->getQuadCountY()));
    if (entry->has_reflections) cw_flag(&follower.draft, "reflections", 1);
    return nullptr;
}

// What a source file knows of the classes depends on what it has included. So the functions below are
// static, and each source file gets its own.

template <typename Pge, typename Ripple = decltype(*std::declval<Pge>().getRippleList().front())>
static auto findPge(Classes &classes, Pge *mesh)
    -> decltype(mesh->getInverse(), mesh->getTexture()->getName(), mesh->getBuffSize(), mesh->getQuadCountX(),
                mesh->getQuadCountY(), mesh->getTextureCoordinate()->x, mesh->getRippleCoordinate()->x,
                std::declval<Ripple>().rippleCycle, decltype(std::declval<Ripple>().rippleType)::Rubber, void()) {
    classes.isPge = [](cc::Node *node) { return dynamic_cast<Pge *>(node) != nullptr; };
    classes.draftPge = draftPge<Pge>;
    (void)mesh;
}
static inline void findPge(Classes &, const void *) {}

template <typename Ring>
static auto findRing(Classes &classes, Ring *ring) -> decltype(ring->getTextureRect(), void()) {
    classes.isRing = [](cc::Node *node) { return dynamic_cast<Ring *>(node) != nullptr; };
    (void)ring;
}
static inline void findRing(Classes &, const void *) {}

static inline Classes classesInThisFile() {
    const auto never = [](cc::Node *) { return false; };
    Classes classes = {never, never, nullptr};
    findPge(classes, static_cast<cw_pge_class_ *>(nullptr));
    findRing(classes, static_cast<cw_ring_class_ *>(nullptr));
    return classes;
}

} // namespace detail
} // namespace cocos_water

#endif
