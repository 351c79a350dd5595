// Gives a page a clock that advances by the frames that it draws, and a seeded Math.random.
// Timers, the network and crypto stay real.
(() => {
    const START = Date.UTC(2024, 0, 1, 12), STEP = 1000 / 60;
    // With no draw for this long, a page that keeps reading the clock is waiting for it.
    const PATIENCE = 2000, PATIENT_READS = 30;
    const realNow = performance.now.bind(performance), RealDate = Date;
    let time = 0, drawn = false, reads = 0, firstRead = 0;

    function now() {
        if (reads++ === 0) {
            firstRead = realNow();
        }
        if (reads > PATIENT_READS && realNow() - firstRead > PATIENCE + STEP) {
            firstRead += STEP;
            time += STEP;
        }
        return time;
    }

    const request = requestAnimationFrame.bind(window);
    let lastStamp;
    window.requestAnimationFrame = callback => request(stamp => {
        if (stamp !== lastStamp && drawn) {
            time += STEP;
            drawn = false;
        }
        lastStamp = stamp;
        callback(now());
    });

    function noteDraw() {
        // A page that draws from a timer never asks for a frame, so one is asked for here.
        if (!drawn) {
            window.requestAnimationFrame(() => {});
        }
        drawn = true;
        reads = 0;
    }

    function watchDraws(object) {
        for (const name of Object.getOwnPropertyNames(object).filter(name => /^(multiD|d)raw(Arrays|Elements|Range)/.test(name))) {
            const draw = object[name];
            object[name] = function (...words) {
                noteDraw();
                return draw.apply(this, words);
            };
        }
    }

    const watched = new WeakSet();
    for (const {prototype} of [WebGLRenderingContext, WebGL2RenderingContext]) {
        watchDraws(prototype);
        const getExtension = prototype.getExtension;
        prototype.getExtension = function (name) {
            const extension = getExtension.call(this, name);
            const methods = extension && Object.getPrototypeOf(extension);
            if (methods && !watched.has(methods)) {
                watched.add(methods);
                watchDraws(methods);
            }
            return extension;
        };
    }

    const today = () => START + Math.floor(now());
    performance.now = now;
    Object.defineProperty(performance, 'timeOrigin', {value: START});
    Object.defineProperty(document.timeline, 'currentTime', {get: now});
    RealDate.now = today;
    window.Date = new Proxy(RealDate, {
        construct: (target, words, kind) => Reflect.construct(target, words.length ? words : [today()], kind),
        apply: () => String(new RealDate(today())),
    });

    // A Weyl sequence, through MurmurHash3's finalizer.
    let state = 0;
    Math.random = () => {
        let bits = state = state + 0x9e3779b9 | 0;
        bits = Math.imul(bits ^ bits >>> 16, 0x85ebca6b);
        bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
        return ((bits ^ bits >>> 16) >>> 0) / 2 ** 32;
    };
})();
