// A cocos2d-x class to port: a picture of water in a tank, which sloshes when it is pushed.
// The four lines with `cw_` and `CW_` record it. slosh.rs is its translation.
#pragma once

#include "cocos_water_alone_cocos2dx.h"

class Slosh : public cocos2d::Node {
public:
    explicit Slosh(cocos2d::Texture2D *texture) : _texture(texture) {
        const auto name = cocos2d::GLProgram::SHADER_NAME_POSITION_TEXTURE_COLOR;
        setGLProgram(cocos2d::GLProgramCache::getInstance()->getGLProgram(name));
        scheduleUpdate();
        cw_watch(this, "Slosh");
    }

    void push(float speed) {
        cw_called(this, "push; speed = %f", speed);
        _speed += speed;
    }

    void update(float dt) override {
        CW_UPDATE(this, dt, _texture);
        _speed -= (STIFFNESS * _tilt + FRICTION * _speed) * dt;
        _tilt += _speed * dt;
        for (int i = 0; i < COLUMNS; ++i) {
            const float u = 2.0F * static_cast<float>(i) / (COLUMNS - 1) - 1.0F;
            _heights[i] = _tilt * u * (1.5F - 0.5F * u * u);
        }
        cw_state(this, "heights", _heights, COLUMNS);
    }

    void draw(cocos2d::Renderer *renderer, const cocos2d::Mat4 &transform, uint32_t) override {
        _command.init(0);
        _command.func = [this, transform] { onDraw(transform); };
        renderer->addCommand(&_command);
    }

private:
    struct Vertex {
        float x, y;
        GLubyte color[4];
        float s, t;
    };
    enum { COLUMNS = 17 };
    const float STIFFNESS = 30.0F, FRICTION = 0.8F;

    cocos2d::Texture2D *_texture;
    cocos2d::CustomCommand _command;
    float _tilt = 0, _speed = 0, _heights[COLUMNS] = {};

    void onDraw(const cocos2d::Mat4 &transform) {
        using namespace cocos2d;
        const Size tank = _texture->getContentSize();
        Vertex strip[COLUMNS][2];
        for (int i = 0; i < COLUMNS; ++i) {
            const float s = static_cast<float>(i) / (COLUMNS - 1);
            strip[i][0] = {s * tank.width, 0, {60, 90, 160, 255}, s, 1};
            strip[i][1] = {s * tank.width, 0.7F * tank.height + _heights[i], {255, 255, 255, 255}, s, 0};
        }
        getGLProgram()->use();
        getGLProgram()->setUniformsForBuiltins(transform);
        GL::bindTexture2D(_texture->getName());
        GL::enableVertexAttribs(GL::VERTEX_ATTRIB_FLAG_POS_COLOR_TEX);
        const Vertex &first = strip[0][0];
        glVertexAttribPointer(GLProgram::VERTEX_ATTRIB_POSITION, 2, GL_FLOAT, GL_FALSE, sizeof first, &first.x);
        glVertexAttribPointer(GLProgram::VERTEX_ATTRIB_COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof first, first.color);
        glVertexAttribPointer(GLProgram::VERTEX_ATTRIB_TEX_COORD, 2, GL_FLOAT, GL_FALSE, sizeof first, &first.s);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * COLUMNS);
    }
};
