# A project file of version 1. Every later release must read it the same way.
schema: miakapp.project/1
home: my-home
control_plane: https://control.example/miakapp
app:
  artifact: dist/app.js
  release: "1.10"
  requires:
    state_read:
      - lights.salle à manger
      - climate.*
    event_subscribe: []
    call:
      - miakapp.join
coordinator:
  entry: coordinator/main.ts
