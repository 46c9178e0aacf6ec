# Two tugs and two carts, all simulated, and the doors' service. run.py starts Sortie with this file.
sortie:
  simulated-robots: 0
  library-dirs: library
  services:
    doors:
      url: ${DOORS_URL}
  robots:
    tug-1: &tug
      adapter: sim
      labels: {kind: tug}
      idle: &charge {tree-name: charge, when: robot.battery < 80}
    tug-2: *tug
    cart-1: &cart
      adapter: sim
      labels: {kind: cart}
      idle: *charge
    cart-2: *cart
