# Vimeo's player and media. docs/rules.md explains the format.

# The query of an embedded player only sets its looks.
- name: vimeo-player
  match: '^player\.vimeo\.com/(video/\d+(?:/config)?)(?:\?|$)'
  path: vimeo.fuzzy.replayweb.page/$1
  keep: []
  examples:
    - url: https://player.vimeo.com/video/76979871?h=8272103f6e&autoplay=1&app_id=122963
      reduced: vimeo.fuzzy.replayweb.page/video/76979871

# Media paths start with a signature that expires, on one of several delivery networks.
# A piece of a file is picked by `range`, which must therefore stay.
- name: vimeo-media-piece
  match: '^[\w-]+\.(?:vimeocdn\.com|akamaized\.net)/exp=\d+~[^/]*/([^?]+)\?(?:.*&)?range='
  path: vimeo.fuzzy.replayweb.page/media/$1
  keep: [range]
  examples:
    - url: https://vod-adaptive-ak.vimeocdn.com/exp=1714999~acl=%2F5f1c%2F%2A~hmac=9d/5f1c/v2/range/avf/77.mp4?pathsig=8c&range=0-803
      reduced: vimeo.fuzzy.replayweb.page/media/5f1c/v2/range/avf/77.mp4?range=0-803

- name: vimeo-media
  match: '^[\w-]+\.(?:vimeocdn\.com|akamaized\.net)/exp=\d+~[^/]*/([^?]+)'
  path: vimeo.fuzzy.replayweb.page/media/$1
  keep: []
  examples:
    - url: https://vod-progressive.akamaized.net/exp=1714999~acl=%2A~hmac=9d/vimeo-prod/01/4/22/103.mp4?download=1
      reduced: vimeo.fuzzy.replayweb.page/media/vimeo-prod/01/4/22/103.mp4

# The player asks for a still in the size of its frame. Any recorded size will do.
- name: vimeo-thumbnail
  match: '^i\.vimeocdn\.com/video/(\d+)'
  path: vimeo.fuzzy.replayweb.page/thumbnail/$1
  keep: []
  examples:
    - url: https://i.vimeocdn.com/video/452001751-8216e0-d_640x360?mw=700&q=70
      reduced: vimeo.fuzzy.replayweb.page/thumbnail/452001751
