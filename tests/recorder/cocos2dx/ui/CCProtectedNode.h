// Before 3.3, cocos2d.h does not include this.
#pragma once

#include "cocos2d.h"

namespace cocos2d {

struct ProtectedNode : Node {
    Node *addProtectedChild(Node *child) {
        addChild(child);
        child->moveTo(&_hidden);
        _protectedChildren.push_back(child);
        return child;
    }
    void visit(Renderer *renderer, const Mat4 &transform, uint32_t flags) override {
        if (visible) _hidden.visit(renderer, transform, flags);
    }

protected:
    std::vector<Node *> _protectedChildren;

private:
    Node _hidden;
};

} // namespace cocos2d
