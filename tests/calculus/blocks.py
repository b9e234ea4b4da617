"""Whole blocks of networks, in spellings that both mlnotes and the reference can run."""

LSTM = """
    x: (N, D); h: (N, H); c: (N, H); dout: (N, 2*H); W: (D + H, 4*H); b: (4*H,)
    a = concatenate([x, h], axis=1) @ W + b
    i = sigmoid(a[:, :H]); f = sigmoid(a[:, H:2*H])
    o = sigmoid(a[:, 2*H:3*H]); g = tanh(a[:, 3*H:])
    next_c = f * c + i * g
    next_h = o * tanh(next_c)
    out = concatenate([next_h, next_c], axis=1)
"""
TRANSFORMER = """
    x: (B, T, H*E); dout: (B, T, H*E); W1: (H*E, M); b1: (M,); W2: (M, H*E); b2: (H*E,)
    Wq: (H*E, H*E); Wk: (H*E, H*E); Wv: (H*E, H*E); Wo: (H*E, H*E)
    g1: (H*E,); c1: (H*E,); g2: (H*E,); c2: (H*E,)
    u = F.layer_norm(x, (H*E,), g1, c1)
    q = swapaxes(reshape(u @ Wq, (B, T, H, E)), 1, 2)
    k = swapaxes(reshape(u @ Wk, (B, T, H, E)), 1, 2)
    v = swapaxes(reshape(u @ Wv, (B, T, H, E)), 1, 2)
    scores = q @ swapaxes(k, 2, 3) / sqrt(E)
    A = softmax(where(tril(ones((T, T))), scores, -1e9))
    y = reshape(swapaxes(A @ v, 1, 2), (B, T, H*E))
    h = x + y @ Wo
    m = F.layer_norm(h, (H*E,), g2, c2)
    z = m @ W1 + b1
    out = h + F.gelu(z) @ W2 + b2
"""
CONVOLUTIONAL = """
    x: (N, C, 2*H, 2*W); w: (O, C, 3, 3); b: (O,); V: (O*H*W, 3); dout: (N, 3)
    p = F.max_pool2d(relu(F.conv2d(x, w, b, 1, 1)), 2)
    out = reshape(p, (N, -1)) @ V
"""
WEIGHTS = {
    LSTM: "x h c W b",
    TRANSFORMER: "x Wq Wk Wv Wo W1 b1 W2 b2 g1 c1 g2 c2",
    CONVOLUTIONAL: "x w b V",
}
