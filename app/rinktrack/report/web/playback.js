// Keeps the frame that is shown: by the video if there is one, and else by the clock.
class Playback {
  frame = 0;
  playing = false;
  speed = 1;

  constructor(video, onChange) {
    Object.assign(this, { video, onChange });
    if (!video) return;
    const offset = DATA.video.starts_at_s;
    const follow = (_, { mediaTime }) => {
      if (this.playing && !video.seeking) this.show(frameAt(mediaTime + offset));
      video.requestVideoFrameCallback(follow);
    };
    video.requestVideoFrameCallback(follow);
    video.onseeking = () => this.show(frameAt(video.currentTime + offset));
    video.onplay = () => this.setPlaying(true);
    video.onpause = () => {
      this.setPlaying(false);
      if (!video.ended) this.seek(this.frame);
    };
    video.onended = () => this.seek(times.length - 1);
    video.onerror = () => this.dropVideo();
    // Pixels need not be square.
    video.onresize = () => $("#screen").style.setProperty("--aspect", video.videoWidth / video.videoHeight);
    if (video.error) this.dropVideo();
  }

  dropVideo() {
    this.video.remove();
    this.video = null;
    $("#no-video").hidden = false;
    queueMicrotask(() => this.setPlaying(false));
  }

  setPlaying(playing) {
    this.playing = playing;
    this.onChange();
  }

  show(frame) {
    this.frame = Math.min(Math.max(frame, 0), times.length - 1);
    if (this.playing && this.frame === times.length - 1) this.pause();
    this.onChange();
  }

  seek(frame) {
    this.show(frame);
    // A moment inside the frame, which rounding cannot move to the one before.
    this.seconds = times[this.frame] + Math.min(0.004, 0.25 / DATA.fps);
    if (this.video) this.video.currentTime = this.seconds - DATA.video.starts_at_s;
  }

  setSpeed(speed) {
    this.speed = speed;
    if (this.video) this.video.playbackRate = speed;
  }

  pause() {
    this.video?.pause();
    this.setPlaying(false);
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.frame === times.length - 1) this.seek(0);
    this.setPlaying(true);
    if (this.video) return this.video.play().catch(() => this.setPlaying(false));
    let before = performance.now();
    const tick = () => {
      if (!this.playing) return;
      const now = performance.now();
      this.seconds += (this.speed * (now - before)) / 1000;
      before = now;
      this.show(frameAt(this.seconds));
      this.ticking = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.ticking);
    tick();
  }
}
